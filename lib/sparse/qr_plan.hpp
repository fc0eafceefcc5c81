// All that a multifrontal QR (Davis, "Algorithm 915, SuiteSparseQR", 2011) can know from the pattern alone.
// Each supernode has a dense front, made of the matrix's rows that start in it and of what its children leave
// over. The rows are sorted by their first column, so that a reflector need reach no lower than a staircase.
#pragma once

#include "sparse/supernodes.hpp"

namespace rankwise::sparse {

struct FrontColumn {
  Index column;  ///< of R
  Index height;  ///< the rows of the trapezoid so far; if this column adds one, its reflector starts on that
  Index stair;   ///< and ends before this
  Index in_parent;  ///< unless it is a pivot
};

/// Stored column by column, with the right-hand sides last.
struct Front {
  Index rows;
  Index columns;
  Index pivots;  ///< the leading rows and columns, which end in R
  Index last_child;
  Index elder_sibling;  ///< both -1 for none
  std::int64_t first_column;
  std::int64_t first_leftover;  ///< in `rows_in_parent`
  Range entries;
  Range own_rows;
  std::int64_t on_stack;  ///< where its leftovers wait
  std::int64_t in_r;
};

/// Where an entry or a row of the matrix goes in its front.
struct Placement {
  Index source;
  Index row;
  Index column;
};

/// How many numbers a front sends on.
struct FrontOutput {
  std::int64_t to_r = 0;
  std::int64_t to_stack = 0;
};

struct QrPlan {
  /// It keeps the `pattern`, which has no more columns than rows.
  QrPlan(const Pattern& matrix, const Supernodes& supernodes, int right_sides);

  FrontOutput output_of(const Front& front) const;

  const Pattern& pattern;
  int sides;
  Pattern by_column;  ///< row j lists the entries of column j
  std::vector<Index> entry_rows;
  std::vector<Index> order;
  std::vector<Front> fronts;
  std::vector<FrontColumn> columns;
  std::vector<Index> rows_in_parent;
  std::vector<Placement> entries;
  std::vector<Placement> own_rows;

  bool is_singular = false;  ///< whatever the values; the plan is then incomplete
  double flops = 0;
  std::int64_t r_entries = 0;

  // Room, in numbers of one system. R is kept for one tree of fronts at a time.
  std::int64_t front_size = 0;
  std::int64_t stack_size = 0;
  std::int64_t r_size = 0;
};

}  // namespace rankwise::sparse
