// A triangle into which blocks of rows are folded one after another, and the way back from it to those rows.
//
// The triangle starts with no rows, and takes its first from the blocks. Starting from zeros would be
// Gram-Schmidt in disguise, and lose the orthogonality of Q. So too, a matrix with fewer rows than columns
// needs no special case.
#pragma once

#include <array>

#include "dense/householder.hpp"
#include "dense/matrix.hpp"
#include "rankwise/partition.hpp"

namespace rankwise::dense {

/// How a panel's head took rows from the block, and was then made a triangle again.
struct Intake {
  std::int64_t panel = 0;
  int first_slot = 0;
  int count = 0;
  std::int64_t first_row = 0;
  std::array<std::array<double, panel_width>, panel_width> rotation{};
};

/// Rows of the matrix, and after folding their reflectors. Spare rows and columns, up to whole vectors and
/// panels, are zero.
struct Block {
  double* values = nullptr;
  std::int64_t stride = 0;
  std::int64_t rows = 0;
  std::int64_t first_panel = 0;  ///< those before it are zero
  std::vector<Reflectors> panels{};
  std::vector<Intake> intakes{};

  double* column(std::int64_t index) const { return values + index * stride; }
};

class Chain {
 public:
  explicit Chain(std::int64_t columns);

  std::int64_t rows() const { return rows_; }

  /// `largest` has each column's largest magnitude in the block.
  void fold(Block& block, std::span<const double> largest);

  /// The triangle so far, which is then empty again. An entry beyond float64 is infinite.
  Matrix take_triangle();

 private:
  void scale_column(Block& block, std::int64_t column, double largest);
  void take_rows(Block& block, std::int64_t panel, const Slab& slab);

  std::int64_t columns_;
  std::int64_t width_;  ///< in whole panels
  std::int64_t rows_ = 0;
  std::vector<double> triangle_;  ///< row by row
  std::vector<int>
      exponents_;  ///< each column is kept divided by this power of two, so that no square overflows
};

/// Replaces a chain's `blocks` with their rows of Q times `top`, which has a row for each of the chain's
/// triangle. `spare` is the memory of one more block, and is exchanged for that of another.
void unfold(std::span<Block> blocks, const Matrix& top, double*& spare);

}  // namespace rankwise::dense
