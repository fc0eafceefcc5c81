// Householder QR of a tile in registers (Anderson, Ballard, Demmel and Keutzer, "Communication-avoiding QR
// decomposition for GPUs", 2011). A thread holds one column of one chunk. A reflector reaches the threads
// through shared memory, and costs one barrier.
#include "cuda/module/tiles.hpp"

namespace rankwise::cuda {
namespace {

constexpr int warp_size = 32;
constexpr unsigned whole_warp = ~0U;

using Part = double[chunk_rows];

template <int Width>
struct Shared {
  alignas(16) double reflector[tile_threads / Width][chunk_rows + 2];  // padded, to spread over the banks

  // Steps take turns with two copies, so that none overwrites what the last is still reading.
  double sums[2][tile_threads / warp_size][Width];
  double pivot_row[2][Width];
};

/// A thread's share of a tile.
template <int Width>
struct Place {
  static constexpr int chunks = tile_threads / Width;

  __device__ Place(const DeviceMatrix& matrix, const TileLevel& level, std::int64_t tile,
                   std::int64_t first_column) {
    const std::int64_t row = level.corner + (tile * chunks + chunk) * level.spacing * chunk_rows;
    if (row < matrix.rows && first_column + column < matrix.columns)
      values = matrix.values + (first_column + column) * matrix.stride + row;
    if (level.reflectors != nullptr)
      reflectors = level.reflectors + tile * tile_numbers + std::int64_t{chunk} * chunk_rows;
  }

  __device__ void load(Part& x) const {
    for (int i = 0; i < chunk_rows; i += 2) {
      const double2 pair = values != nullptr ? *reinterpret_cast<const double2*>(values + i) : double2{};
      x[i] = pair.x;
      x[i + 1] = pair.y;
    }
  }

  __device__ void store(const Part& x) const {
    for (int i = 0; values != nullptr && i < chunk_rows; i += 2)
      *reinterpret_cast<double2*>(values + i) = {x[i], x[i + 1]};
  }

  __device__ double* reflector(std::int64_t step) const { return reflectors + step * chunks * chunk_rows; }

  int column = threadIdx.x % Width;
  int chunk = threadIdx.x / Width;
  double* values = nullptr;
  double* reflectors = nullptr;
};

/// Combines the values of all threads that hold this column.
template <int Width, class Combine>
__device__ double over_column(Shared<Width>& shared, int step, double value, Combine combine) {
  for (int distance = Width; distance < warp_size; distance *= 2)
    value = combine(value, __shfl_xor_sync(whole_warp, value, distance));
  auto& sums = shared.sums[step & 1];
  if (threadIdx.x % warp_size < Width) sums[threadIdx.x / warp_size][threadIdx.x % Width] = value;
  __syncthreads();
  value = sums[0][threadIdx.x % Width];
  for (int warp = 1; warp < tile_threads / warp_size; ++warp)
    value = combine(value, sums[warp][threadIdx.x % Width]);
  return value;
}

template <int Width>
__device__ double inner_product(Shared<Width>& shared, int step, const double* v, const Part& x) {
  double sums[4] = {};
  for (int i = 0; i < chunk_rows; ++i) sums[i % 4] += v[i] * x[i];
  return over_column(shared, step, (sums[0] + sums[1]) + (sums[2] + sums[3]),
                     [](double a, double b) { return a + b; });
}

/// Divides the column by a power of two, so that no product overflows, and returns it.
template <int Width>
__device__ double scale_column(Shared<Width>& shared, Part& x) {
  constexpr int one = 0x3ff00000;  // as the upper half of a double
  constexpr int least = 0x00100000;
  int exponent = least;
  for (const double value : x) exponent = max(exponent, __double2hiint(value) & 0x7ff00000);
  const double own = __hiloint2double(min(exponent, 2 * one - least), 0);
  const double unit = over_column(shared, -1, own, [](double a, double b) { return fmax(a, b); });
  const double inverse = __hiloint2double(2 * one - __double2hiint(unit), 0);
  for (double& value : x) value *= inverse;
  return unit;
}

// Registers cannot be indexed by the step. So each step moves every chunk's rows up by one, round the corner,
// and the pivot is always the first row of the first chunk.
template <int Width>
__global__ void __launch_bounds__(tile_threads, 2) factor_kernel(DeviceMatrix matrix, TileLevel level) {
  __shared__ Shared<Width> shared;
  const Place<Width> place(matrix, level, blockIdx.x, level.corner);
  const bool has_pivots = place.chunk == 0;
  double* const v = shared.reflector[place.chunk];
  Part x;
  place.load(x);
  if (has_pivots) place.store({});
  const double unit = scale_column(shared, x);

  for (int step = 0; step < level.steps; ++step) {
    __syncwarp();
    if (place.column == step) {
      for (int i = 0; i < chunk_rows; ++i) v[i] = x[i];
    }
    if (has_pivots) shared.pivot_row[step & 1][place.column] = x[0];
    __syncwarp();
    const double product = inner_product(shared, step, v, x);
    const double square = __shfl_sync(whole_warp, product, step, Width);
    const bool is_zero = square < 0x1p-900;
    const double pivot = shared.pivot_row[step & 1][step];
    const double head = shared.pivot_row[step & 1][place.column];
    const double length = copysign(sqrt(square), pivot);
    const double scale = is_zero ? 0 : 1 / (square + length * pivot);
    const double weight = (product + length * head) * scale;

    if (has_pivots && place.column >= step && place.values != nullptr)
      place.values[step] =
          (place.column == step && !is_zero ? -length : head - (pivot + length) * weight) * unit;
    const double first = has_pivots ? 0 : x[0] - v[0] * weight;
    for (int i = 1; i < chunk_rows; ++i) x[i - 1] = x[i] - v[i] * weight;
    x[chunk_rows - 1] = first;

    if (place.reflectors == nullptr) continue;
    const double root = sqrt(scale);  // which makes the reflector I - uu'
    for (int i = place.column; i < chunk_rows; i += Width)
      place.reflector(step)[(i + step) % chunk_rows] = (has_pivots && i == 0 ? pivot + length : v[i]) * root;
  }
}

template <int Width>
__global__ void __launch_bounds__(tile_threads, 2)
    reflect_kernel(DeviceMatrix target, TileLevel level, bool in_reverse) {
  __shared__ Shared<Width> shared;
  const unsigned across = gridDim.x / level.tiles;
  const Place<Width> place(target, level, blockIdx.x / across, blockIdx.x % across * Width);
  double* const v = shared.reflector[place.chunk];
  Part x;
  place.load(x);

  double ahead[chunk_rows / Width];
  const auto fetch = [&](int step) {
    const double* reflector = place.reflector(in_reverse ? level.steps - 1 - step : step);
    for (int k = 0; k < chunk_rows / Width; ++k) ahead[k] = reflector[k * Width + place.column];
  };
  fetch(0);
  const double unit = scale_column(shared, x);
  for (int step = 0; step < level.steps; ++step) {
    __syncwarp();
    for (int k = 0; k < chunk_rows / Width; ++k) v[k * Width + place.column] = ahead[k];
    __syncwarp();
    if (step + 1 < level.steps) fetch(step + 1);
    const double weight = inner_product(shared, step, v, x);
    for (int i = 0; i < chunk_rows; ++i) x[i] -= v[i] * weight;
  }
  for (double& value : x) value *= unit;
  place.store(x);
}

}  // namespace

void factor_tiles(const DeviceMatrix& matrix, const TileLevel& level, cudaStream_t stream) {
  const auto kernel = level.width == 8    ? factor_kernel<8>
                      : level.width == 16 ? factor_kernel<16>
                                          : factor_kernel<32>;
  kernel<<<level.tiles, tile_threads, 0, stream>>>(matrix, level);
  check(cudaGetLastError());
}

void reflect_tiles(const DeviceMatrix& target, const TileLevel& level, bool in_reverse, cudaStream_t stream) {
  const auto kernel = level.width == 8    ? reflect_kernel<8>
                      : level.width == 16 ? reflect_kernel<16>
                                          : reflect_kernel<32>;
  const std::int64_t across = (target.columns + level.width - 1) / level.width;
  kernel<<<level.tiles * across, tile_threads, 0, stream>>>(target, level, in_reverse);
  check(cudaGetLastError());
}

}  // namespace rankwise::cuda
