#include "cuda/module/tree_qr.hpp"

#include <algorithm>
#include <bit>

namespace rankwise::cuda {
namespace {

std::vector<TileLevel> plan_levels(std::int64_t rows, std::int64_t columns) {
  const auto width =
      static_cast<int>(std::bit_ceil<std::uint64_t>(std::clamp<std::int64_t>(columns, 8, chunk_rows)));
  const int chunks_in_tile = tile_threads / width;
  std::vector<TileLevel> levels;
  for (std::int64_t corner = 0; corner < std::min(rows, columns); corner += width) {
    const auto steps = static_cast<int>(std::min<std::int64_t>(width, columns - corner));
    std::int64_t pieces = (rows - corner + chunk_rows - 1) / chunk_rows;
    for (std::int64_t spacing = 1; spacing == 1 || pieces > 1; spacing *= chunks_in_tile) {
      pieces = (pieces + chunks_in_tile - 1) / chunks_in_tile;
      levels.push_back({width, steps, corner, spacing, pieces, nullptr});
    }
  }
  return levels;
}

}  // namespace

TreeQr::TreeQr(std::int64_t most_rows, std::int64_t columns, bool keeps_q) : keeps_q_(keeps_q) {
  std::int64_t tiles = 0;
  for (const TileLevel& level : plan_levels(most_rows, columns)) {
    if (keeps_q) tiles += level.tiles;
    if (level.steps < columns) tiles = std::max(tiles, level.tiles);
  }
  reflectors_ = allocate<double>(tiles * tile_numbers);
}

void TreeQr::factor(const DeviceMatrix& matrix, cudaStream_t stream) {
  levels_ = plan_levels(matrix.rows, matrix.columns);
  double* reflectors = reflectors_.get();
  for (TileLevel& level : levels_) {
    const std::int64_t done = level.corner + level.steps;
    const DeviceMatrix rest{matrix.values + done * matrix.stride, matrix.rows, matrix.columns - done,
                            matrix.stride};
    if (keeps_q_ || rest.columns > 0) level.reflectors = reflectors;
    if (keeps_q_) reflectors += level.tiles * tile_numbers;
    factor_tiles(matrix, level, stream);
    if (rest.columns > 0) reflect_tiles(rest, level, /*in_reverse=*/false, stream);
  }
}

void TreeQr::multiply(const DeviceMatrix& target, cudaStream_t stream) const {
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level)
    reflect_tiles(target, *level, /*in_reverse=*/true, stream);
}

}  // namespace rankwise::cuda
