// The kernels of a tall QR. A chunk is 32 rows, and a tile is as many chunks of a panel of columns as one
// block of threads holds in registers.
#pragma once

#include <cstdint>

#include "cuda/module/runtime.hpp"

namespace rankwise::cuda {

constexpr int chunk_rows = 32;
constexpr int tile_threads = 256;
constexpr int tile_numbers = tile_threads * chunk_rows;

/// Column by column. Rows are filled up with zeros to a whole chunk, and the stride is whole chunks.
struct DeviceMatrix {
  double* values;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t stride;
};

/// One level of a panel's tree: the tiles that are made of every `spacing`th chunk from the panel's diagonal
/// down.
struct TileLevel {
  int width;            ///< of a tile: 8 or 16 if that is all the columns, and otherwise 32
  int steps;            ///< the panel's columns
  std::int64_t corner;  ///< its first row and column
  std::int64_t spacing;
  std::int64_t tiles;
  double* reflectors;  ///< `tile_numbers` for each tile, or null if they are not needed
};

/// Leaves each tile's triangle in its first chunk.
void factor_tiles(const DeviceMatrix& matrix, const TileLevel& level, cudaStream_t stream);

/// Applies the reflectors to the same rows of all columns of `target`.
void reflect_tiles(const DeviceMatrix& target, const TileLevel& level, bool in_reverse, cudaStream_t stream);

}  // namespace rankwise::cuda
