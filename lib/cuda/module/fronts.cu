#include "cuda/module/fronts.hpp"
#include "sparse/scalar_qr.hpp"

namespace rankwise::cuda {
namespace {

using sparse::Front;
using sparse::QrArrays;
using sparse::scalar::Strided;

constexpr int most_threads = 512;
constexpr std::size_t most_shared_bytes = 48 << 10;

struct Workers : sparse::scalar::ByRows {
  static __device__ int rank() { return static_cast<int>(threadIdx.y); }
  static __device__ int size() { return static_cast<int>(blockDim.y); }
  static __device__ void wait_for_all() { __syncthreads(); }
};

template <class Scalar>
using System = sparse::scalar::QrSystem<Scalar, Strided<Scalar>, Workers>;

__device__ std::int64_t own_system() { return blockIdx.y * blockDim.x + threadIdx.x; }

template <class Scalar>
__device__ QrArrays<Strided<Scalar>> arrays_of(const DeviceBatch& batch) {
  const Strided<Scalar> work{
      reinterpret_cast<Scalar*>(batch.work) + blockIdx.y * batch.work_numbers * batch.lanes + threadIdx.x,
      batch.lanes};
  QrArrays<std::int64_t> offsets = batch.offsets;
  return offsets.map([&](std::int64_t offset) { return work + offset; });
}

/// Spare lanes repeat the last system.
template <class Scalar>
__device__ void take_in(const DeviceBatch& batch, const double* all, std::int64_t length,
                        Strided<Scalar> to) {
  const Scalar* from =
      reinterpret_cast<const Scalar*>(all) + std::min<std::int64_t>(own_system(), batch.count - 1) * length;
  for (std::int64_t k = Workers::rank(); k < length; k += Workers::size()) to[k] = from[k];
}

template <class Scalar>
__global__ void __launch_bounds__(most_threads) scale_kernel(DeviceBatch batch, int sweeps) {
  const auto arrays = arrays_of<Scalar>(batch);
  take_in(batch, batch.values, batch.plan.starts[batch.plan.rows], arrays.values);
  take_in(batch, batch.sides, batch.plan.sides * batch.plan.rows, arrays.sides);
  System<Scalar>(batch.plan, arrays).scale(sweeps);
}

template <class Scalar>
__global__ void __launch_bounds__(most_threads)
    eliminate_kernel(DeviceBatch batch, FrontLevel level, bool in_shared_memory) {
  extern __shared__ double2 shared[];
  const sparse::Index index = level.members[blockIdx.x];
  const Front front = batch.plan.fronts[index];
  const auto arrays = arrays_of<Scalar>(batch);
  const Strided<Scalar> room =
      in_shared_memory ? Strided<Scalar>{reinterpret_cast<Scalar*>(shared) + threadIdx.x, batch.lanes}
                       : arrays.front + batch.rooms[index];
  System<Scalar>(batch.plan, arrays_in_room(arrays, room, front)).eliminate(front);
}

template <class Scalar>
__global__ void __launch_bounds__(most_threads) substitute_kernel(DeviceBatch batch, FrontLevel level) {
  const Front front = batch.plan.fronts[level.members[blockIdx.x]];
  System<Scalar>(batch.plan, arrays_of<Scalar>(batch)).substitute(front);
}

template <class Scalar>
__global__ void __launch_bounds__(most_threads) finish_kernel(DeviceBatch batch) {
  if (own_system() >= batch.count) return;
  auto arrays = arrays_of<Scalar>(batch);
  arrays.solutions = {
      reinterpret_cast<Scalar*>(batch.solutions) + own_system() * batch.plan.sides * batch.plan.columns, 1};
  const double estimate = System<Scalar>(batch.plan, arrays).finish();
  if (Workers::rank() == 0) batch.estimates[own_system()] = estimate;
}

template <class Scalar>
void solve_as(const DeviceBatch& batch, std::span<const FrontLevel> levels, int sweeps) {
  const unsigned groups = (batch.count + batch.lanes - 1) / batch.lanes;
  const auto launch = [&](auto kernel, int fronts, int workers, std::size_t shared_bytes, auto... arguments) {
    const auto threads =
        std::clamp<std::int64_t>(round_up(std::int64_t{workers} * batch.lanes, 32), 32, most_threads);
    kernel<<<dim3(fronts, groups), dim3(batch.lanes, threads / batch.lanes), shared_bytes>>>(batch,
                                                                                             arguments...);
    check(cudaGetLastError());
  };
  launch(scale_kernel<Scalar>, 1, most_threads, 0, sweeps);
  for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
    const std::size_t bytes = level->largest_room * batch.lanes * sizeof(Scalar);
    const bool fits = bytes <= most_shared_bytes;
    launch(eliminate_kernel<Scalar>, level->count, level->widest, fits ? bytes : 0, *level, fits);
  }
  for (const FrontLevel& level : levels)
    launch(substitute_kernel<Scalar>, level.count, level.most_pivots, 0, level);
  launch(finish_kernel<Scalar>, 1, most_threads, 0);
}

}  // namespace

void solve_levels(const DeviceBatch& batch, std::span<const FrontLevel> levels, int sweeps) {
  (batch.is_complex ? solve_as<sparse::scalar::Complex> : solve_as<double>)(batch, levels, sweeps);
}

}  // namespace rankwise::cuda
