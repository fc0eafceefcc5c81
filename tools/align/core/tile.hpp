#pragma once

#include <algorithm>

#include "align/core/border.hpp"
#include "align/core/buffer.hpp"
#include "align/core/trace.hpp"

namespace rankwise::align {

/// A rectangle of the score matrix, with at least one row and one column.
struct Tile {
  Pair letters;
  const Border& top;   ///< from the corner, with an edge for each letter of the target
  const Border& left;  ///< from the same corner, with an edge for each letter of the query
};

/// Every cell of a tile. Rows and columns count from its corner.
struct TileTrace {
  Buffer memory;
  Trace trace;
  std::uint32_t lane_rows = 1;    ///< rows of the tile in each lane
  std::uint32_t vector_rows = 1;  ///< the vectors that hold them
  std::int64_t lane_lag = 0;      ///< how many steps each lane ran behind the one above

  bool reaches(Cell cell, Score score) const {
    const auto row = static_cast<std::uint32_t>(cell.row - 1);
    const std::int64_t lane = row / lane_rows;
    const std::int64_t step = (cell.column - 1) / step_columns + lane * lane_lag;
    const std::uint32_t vector = row % lane_rows / (trace.planes > 1 ? word_rows : 1);
    return trace.reaches(step * vector_rows + vector, lane, cell, score);
  }
};

constexpr std::int64_t tile_row_multiple = 64;

struct TileResult {
  Border bottom;  ///< in local mode, only if the height is a multiple of `tile_row_multiple`
  Border right;
  /// In local mode, the highest score in the tile or on its borders. A trace also finds its first cell,
  /// counted from the corner; row 0 then says that no cell inside needs to be considered.
  End peak;
};

void fill_local_tile(const Model& model, const Tile& tile, Scratch& scratch, TileResult& result,
                     TileTrace* trace);
void fill_difference_tile(const Model& model, const Tile& tile, Scratch& scratch, TileResult& result,
                          TileTrace* trace);

/// Computes a tile, and records it if `trace` is given.
inline void fill_tile(const Model& model, const Tile& tile, Scratch& scratch, TileResult& result,
                      TileTrace* trace = nullptr) {
  (model.local() ? fill_local_tile : fill_difference_tile)(model, tile, scratch, result, trace);
}

/// The longest side that a tile may have, so that its scores fit the widest lanes.
inline std::int64_t longest_tile_side(const Model& model) {
  const Score steepest =
      model.best_substitution + 2 * Score{model.scoring.gap_open} + model.scoring.gap_extend + 1;
  return model.local() ? INT32_MAX / (6 * steepest) : INT32_MAX / 2;
}

}  // namespace rankwise::align
