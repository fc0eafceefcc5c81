// Work on a small matrix such as R, through LAPACK. Nothing here is collective.
#pragma once

#include "dense/matrix.hpp"

namespace rankwise::dense {

struct Svd {
  std::vector<double> values;  ///< largest first
  Matrix left;
  Matrix right;

  auto fields() { return std::tie(values, left, right); }
};

/// The thin decomposition, or only its values. The largest entry of each right vector is positive.
Svd singular_values(Matrix matrix, bool with_vectors);

/// Without overflow or underflow.
double length_of(std::span<const double> values);

/// Solves `triangle` X = `right_sides`. The triangle is upper, square and not singular.
Matrix solve_triangle(const Matrix& triangle, Matrix right_sides);

/// The number of independent columns of an upper trapezoid, as far as doubles can tell. The columns' scales
/// do not count.
std::int64_t numerical_rank(const Matrix& trapezoid);

/// The shortest X that minimises |`matrix` X - `right_sides`|, given the `numerical_rank`.
Matrix shortest_solution(const Matrix& matrix, const Matrix& right_sides, std::int64_t rank);

}  // namespace rankwise::dense
