// What the kernels derive from a scoring and a mode. Cell (i, j) of the score matrix holds the best score of
// the first i letters of the query against the first j of the target.
#pragma once

#include <algorithm>
#include <cstdint>

#include "align/core/alignment.hpp"
#include "align/core/scoring.hpp"

namespace rankwise::align {

struct Cell {
  std::int64_t row = 0;
  std::int64_t column = 0;
};

/// A cell where an alignment may end.
struct End {
  static constexpr Score unreached = INT64_MIN / 4;

  Score score = unreached;
  Cell cell;

  /// Keeps the higher score, and of equal scores the smaller (column, row).
  void improve(const End& other) {
    if (other.score < score) return;
    if (other.score > score ||
        std::tie(other.cell.column, other.cell.row) < std::tie(cell.column, cell.row)) {
      *this = other;
    }
  }
};

/// A cell of a row or a column that bounds a part of the matrix.
struct Edge {
  std::int32_t step = 0;    ///< its score less that of the cell before it
  std::int32_t credit = 0;  ///< how much of the opening cost a gap saves by running through it already
};

enum class Recurrence {
  unit_bits,    ///< match 1, mismatch 0, gap 1, on bit vectors
  edit_bits,    ///< edit distance, on bit vectors
  differences,  ///< any scoring, on the differences between neighbouring cells
  absolute,     ///< local alignment, whose floor at zero needs the scores themselves
};

struct Model {
  Model(const Scoring& original, Mode chosen_mode);

  bool local() const { return mode == Mode::local; }
  bool frees_query_ends() const { return mode == Mode::local || mode == Mode::overlap; }
  bool frees_target_ends() const { return mode != Mode::global; }
  bool on_bits() const { return recurrence == Recurrence::unit_bits || recurrence == Recurrence::edit_bits; }

  /// The score of a cell in row 0 or column 0.
  Score border_score(Cell cell) const {
    const bool free = cell.row == 0 ? frees_target_ends() : frees_query_ends();
    return free ? 0 : -scoring.gap_cost(cell.row + cell.column);
  }

  /// The next cell along a gap, where `opens` marks its first.
  Edge gap_edge(bool opens) const { return {-scoring.gap_extend - (opens ? scoring.gap_open : 0), 0}; }
  Edge top_edge(std::int64_t column) const { return frees_target_ends() ? Edge{} : gap_edge(column == 1); }
  Edge left_edge(std::int64_t row) const { return frees_query_ends() ? Edge{} : gap_edge(row == 1); }

  /// The most that an alignment can gain with so many rows and columns still ahead of it.
  Score best_gain(std::int64_t rows, std::int64_t columns) const {
    const std::int64_t diagonal = std::min(rows, columns);
    const std::int64_t gap =
        (frees_query_ends() ? 0 : rows - diagonal) + (frees_target_ends() ? 0 : columns - diagonal);
    return best_substitution * diagonal - scoring.gap_extend * gap;
  }

  /// What an alignment loses of `best_gain` for each diagonal that it strays; at least 1.
  Score straying_cost() const {
    return std::max<Score>(1, best_substitution + (frees_query_ends() ? 0 : 2 * scoring.gap_extend));
  }

  /// Whether scores up to `range` apart, and the scoring's own numbers, fit lanes of that many bytes.
  bool absolute_fits(int lane_bytes, Score range) const;

  Scoring scoring;  ///< the original divided by `scale`, so that it fits narrower lanes
  Mode mode;
  Score scale = 1;
  int best_substitution = 0;   ///< at least 0
  int worst_substitution = 0;  ///< at most 0
  Recurrence recurrence = Recurrence::differences;
  int difference_bytes = 1;  ///< the narrowest lane that no difference can overflow
  /// Whether the diagonal into two equal letters is always optimal.
  bool matches_are_optimal = false;
};

}  // namespace rankwise::align
