#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "align/core/model.hpp"
#include "rankwise/wire.hpp"

namespace rankwise::align {

/// Consecutive cells of a row or a column: the score of the first, and an edge for each further one.
struct Border {
  Score origin = 0;
  std::vector<Edge> edges;

  std::int64_t size() const { return std::ssize(edges); }
  Score last_score() const;
};

/// Consecutive parts of at most `length` edges.
std::vector<Border> split_border(const Border& border, std::int64_t length);

/// A border in the narrowest integers that hold it, for keeping and for sending.
struct PackedBorder {
  Score origin = 0;
  Bytes steps;
  Bytes credits;  ///< empty under linear gaps

  auto fields() { return std::tie(origin, steps, credits); }
};

PackedBorder pack_border(const Model& model, const Border& border);

/// Overwrites `border` with at most the first `most` edges.
void unpack_border(const Model& model, const PackedBorder& packed, Border& border,
                   std::int64_t most = INT64_MAX);

/// Overwrite `border` with a part of row 0 or column 0, from the cell `range.begin` to the cell `range.end`.
void set_to_top_row(const Model& model, Range columns, Border& border);
void set_to_left_column(const Model& model, Range rows, Border& border);

/// Appends `count` cells that a gap reaches from the last cell, whose `credit` lowers the opening cost. They
/// stand in for cells that were pruned, and never score more than those would.
void append_gap(const Model& model, std::int64_t count, int credit, Border& border);

/// Offers each cell after the first to `end`. The border starts at `first` and runs down or to the right.
void improve_along_row(const Border& row, Cell first, End& end);
void improve_along_column(const Border& column, Cell first, End& end);

}  // namespace rankwise::align
