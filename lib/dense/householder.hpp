// Reflectors that fold a block of rows into a triangle above it, four at a time in compact WY form (Schreiber
// and Van Loan, "A storage-efficient WY representation for products of Householder transformations", 1989).
//
// A reflector touches one row of the triangle and every row of the block. Its part in the block is the column
// that it annihilates, left unscaled where it lies. Vectors run down the block's columns.
#pragma once

#include <cstdint>

namespace rankwise::dense {

constexpr int panel_width = 4;

/// A block's height is a multiple of this, and its columns are aligned for vectors.
constexpr int row_multiple = 16;

/// Four columns of a block, and their part of four rows of the triangle.
struct Slab {
  double* head;  ///< row by row
  std::int64_t head_stride;
  double* body;  ///< column by column
  std::int64_t body_stride;
  std::int64_t rows;
};

/// I - U T U', where U is the diagonal matrix of `heads` above the panel's columns.
struct Reflectors {
  double heads[panel_width];
  double t[panel_width][panel_width];
};

/// Annihilates the body, whose head is a triangle. A column whose squares add up to under 2^-900 counts as
/// zero.
void factor_panel(const Slab& panel, Reflectors& reflectors);

/// Applies the reflectors, whose columns are at `vectors`, in the order of the factorisation or in reverse.
void reflect(const Reflectors& reflectors, const double* vectors, const Slab& slab, bool in_reverse);

/// Copies a part of a column, and returns its largest magnitude.
double copy_column(const double* from, std::int64_t count, double* to);

/// The block height at which two slabs fill the first cache on this processor.
std::int64_t best_block_rows();

}  // namespace rankwise::dense
