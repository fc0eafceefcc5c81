// CUDA's runtime with owners and exceptions.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <vector>

#include "rankwise/failure.hpp"

namespace rankwise::cuda {

inline void check(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation)
    throw failure("the GPU is out of memory; put fewer ranks on it, or give --device cpu");
  if (status != cudaSuccess) throw failure(std::string("the GPU failed: ") + cudaGetErrorString(status));
}

/// Releasing can fail only for an earlier fault, which the call that waited for the work has thrown.
template <auto Free>
struct Release {
  void operator()(auto* resource) const { Free(resource); }
};

template <class T>
using DeviceArray = std::unique_ptr<T, Release<cudaFree>>;

/// In the host's memory, where the device can reach it while the host goes on.
using PinnedArray = std::unique_ptr<double, Release<cudaFreeHost>>;

using Stream = std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>>;

template <class T>
DeviceArray<T> allocate(std::size_t count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)));
  return DeviceArray<T>(memory);
}

inline PinnedArray allocate_pinned(std::size_t count) {
  double* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(double)));
  return PinnedArray(memory);
}

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  return Stream(stream);
}

/// In any direction, after the work before it.
template <class T>
void copy(const T* from, std::size_t count, T* to) {
  check(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDefault));
}

template <class T>
DeviceArray<T> to_device(const std::vector<T>& values) {
  DeviceArray<T> array = allocate<T>(values.size());
  copy(values.data(), values.size(), array.get());
  return array;
}

inline int device_attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

}  // namespace rankwise::cuda
