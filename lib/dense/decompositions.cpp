#include "dense/decompositions.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "dense/lapack.hpp"

namespace rankwise::dense {
namespace {

/// Of entries that are equal but for rounding, the first decides, so that rank counts agree.
void fix_signs(Svd& svd) {
  for (std::int64_t k = 0; k < svd.right.columns; ++k) {
    const std::span<double> right = svd.right.column(k);
    const double largest = std::abs(std::ranges::max(right, {}, [](double x) { return std::abs(x); }));
    if (*std::ranges::find_if(right, [&](double x) { return std::abs(x) >= largest * (1 - 1e-7); }) > 0)
      continue;
    for (const std::span<double> vector : {right, svd.left.column(k)}) {
      for (double& value : vector) value = 0 - value;
    }
  }
}

/// Returns the columns' lengths.
std::vector<double> normalise_columns(Matrix& matrix) {
  std::vector<double> lengths;
  for (std::int64_t j = 0; j < matrix.columns; ++j) {
    const double length = lengths.emplace_back(length_of(matrix.column(j)));
    for (double& value : matrix.column(j)) value = length > 0 ? value / length : 0;
  }
  return lengths;
}

double noise_of(const Matrix& scaled) {
  return 16 * std::sqrt(static_cast<double>(scaled.columns)) * DBL_EPSILON;
}

struct Basis {
  std::vector<std::int64_t> columns;  ///< all of them, with those of the basis first
  Matrix weights;                     ///< of the basis in each of those columns
  Matrix solution;                    ///< from the basis alone
};

/// A weight that is only rounding becomes 0. It would otherwise let long columns stand in for a short one.
Basis choose_basis(Matrix scaled, Matrix right_sides, std::int64_t rank) {
  std::vector<lapack_int> pivots(scaled.columns);
  std::vector<double> factors(scaled.rows);
  check(LAPACKE_dgeqp3(LAPACK_COL_MAJOR, size(scaled.rows), size(scaled.columns), scaled.values.data(),
                       stride(scaled), pivots.data(), factors.data()),
        "dgeqp3");
  check(LAPACKE_dormqr(LAPACK_COL_MAJOR, 'L', 'T', size(scaled.rows), size(right_sides.columns), size(rank),
                       scaled.values.data(), stride(scaled), factors.data(), right_sides.values.data(),
                       stride(right_sides)),
        "dormqr");
  const Matrix triangle = scaled.part(0, rank, 0, rank);
  Basis basis{{},
              solve_triangle(triangle, scaled.part(0, rank, 0, scaled.columns)),
              solve_triangle(triangle, right_sides.part(0, rank, 0, right_sides.columns))};
  for (std::int64_t j = 0; j < scaled.columns; ++j) {
    basis.columns.push_back(pivots[j] - 1);
    for (std::int64_t k = 0; k < rank; ++k) {
      double& weight = basis.weights(k, j);
      if (j < rank || std::abs(weight) < noise_of(scaled)) weight = j == k ? 1 : 0;
    }
  }
  return basis;
}

}  // namespace

Svd singular_values(Matrix matrix, bool with_vectors) {
  const std::int64_t count = std::min(matrix.rows, matrix.columns);
  Svd svd{std::vector<double>(count),
          {matrix.rows, with_vectors ? count : 0},
          {count, with_vectors ? matrix.columns : 0}};
  check(LAPACKE_dgesdd(LAPACK_COL_MAJOR, with_vectors ? 'S' : 'N', size(matrix.rows), size(matrix.columns),
                       matrix.values.data(), stride(matrix), svd.values.data(), svd.left.values.data(),
                       stride(svd.left), svd.right.values.data(), stride(svd.right)),
        "dgesdd");
  for (double& value : svd.values) value = std::abs(value);  // which may have been -0
  svd.right = svd.right.transposed();
  if (with_vectors) fix_signs(svd);
  return svd;
}

double length_of(std::span<const double> values) {
  const lapack_int count = size(std::ssize(values));
  return count == 0 ? 0 : LAPACKE_dlange(LAPACK_COL_MAJOR, 'F', count, 1, values.data(), count);
}

Matrix solve_triangle(const Matrix& triangle, Matrix right_sides) {
  check(LAPACKE_dtrtrs(LAPACK_COL_MAJOR, 'U', 'N', 'N', size(triangle.rows), size(right_sides.columns),
                       triangle.values.data(), stride(triangle), right_sides.values.data(),
                       stride(right_sides)),
        "dtrtrs");
  return right_sides;
}

std::int64_t numerical_rank(const Matrix& trapezoid) {
  Matrix scaled = trapezoid;
  normalise_columns(scaled);
  if (scaled.rows == scaled.columns) {
    constexpr double clearly_regular = 1e-9;
    double inverse_condition = 0;
    check(LAPACKE_dtrcon(LAPACK_COL_MAJOR, '1', 'U', 'N', size(scaled.rows), scaled.values.data(),
                         stride(scaled), &inverse_condition),
          "dtrcon");
    if (inverse_condition > clearly_regular) return scaled.columns;
  }
  const std::vector<double> values = singular_values(scaled, /*with_vectors=*/false).values;

  return std::ranges::count_if(values,
                               [&](double value) { return value > noise_of(scaled) * values.front(); });
}

// The solutions are those of `rank` conditions. Rows and columns in order of size keep their QR factorisation
// accurate, however the columns' lengths differ.
Matrix shortest_solution(const Matrix& matrix, const Matrix& right_sides, std::int64_t rank) {
  Matrix scaled = matrix;
  const std::vector<double> lengths = normalise_columns(scaled);
  const Basis basis = choose_basis(std::move(scaled), right_sides, rank);
  const auto by_length = [&](std::int64_t count) {
    std::vector<std::int64_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::int64_t k) { return lengths[basis.columns[k]]; });
    return order;
  };
  const std::vector<std::int64_t> unknowns = by_length(matrix.columns);
  const std::vector<std::int64_t> equations = by_length(rank);

  Matrix conditions(matrix.columns, rank);
  Matrix sorted(matrix.columns, right_sides.columns);
  for (std::int64_t k = 0; k < rank; ++k) {
    for (std::int64_t i = 0; i < matrix.columns; ++i)
      conditions(i, k) = lengths[basis.columns[unknowns[i]]] * basis.weights(equations[k], unknowns[i]);
    for (std::int64_t j = 0; j < sorted.columns; ++j) sorted(k, j) = basis.solution(equations[k], j);
  }
  check(LAPACKE_dgels(LAPACK_COL_MAJOR, 'T', size(conditions.rows), size(rank), size(sorted.columns),
                      conditions.values.data(), stride(conditions), sorted.values.data(), stride(sorted)),
        "dgels");
  Matrix solution(sorted.rows, sorted.columns);
  for (std::int64_t j = 0; j < sorted.columns; ++j) {
    for (std::int64_t i = 0; i < sorted.rows; ++i)
      solution(basis.columns[unknowns[i]], j) = sorted(i, j) + 0.0;
  }
  return solution;
}

}  // namespace rankwise::dense
