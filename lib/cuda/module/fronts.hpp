// The kernels of the batched sparse QR, which run sparse/qr_system-inl.hpp. A block of threads takes one
// front of a group of systems: the systems lie across its lanes, and the front's columns across its workers.
#pragma once

#include "cuda/module/runtime.hpp"
#include "sparse/qr_levels.hpp"

namespace rankwise::cuda {

/// Every pointer is into the device's memory.
struct DeviceBatch {
  sparse::QrView plan;
  const std::int64_t* rooms;
  sparse::QrArrays<std::int64_t> offsets;  ///< in a system's work space
  std::int64_t work_numbers;
  bool is_complex;

  int count;
  int lanes;     ///< the systems in a group, a power of two
  double* work;  ///< group by group, with a group's systems interleaved

  // As in `Systems`.
  double* values;
  double* sides;
  double* solutions;
  double* estimates;
};

struct FrontLevel {
  const sparse::Index* members;
  int count;
  int widest;
  int most_pivots;
  std::int64_t largest_room;
};

/// Queues all the work. The roots are the first level. The values and sides are left as they were.
void solve_levels(const DeviceBatch& batch, std::span<const FrontLevel> levels, int sweeps);

}  // namespace rankwise::cuda
