#include "dense/decompositions.hpp"

#include <lapacke.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "rankwise/error.hpp"

extern "C" [[gnu::weak]] void openblas_set_num_threads(int count);

namespace rankwise::dense {
namespace {

// The ranks already fill the cores.
[[maybe_unused]] const bool uses_one_thread = [] {
  if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
  return true;
}();

lapack_int size(std::int64_t count) { return static_cast<lapack_int>(count); }
lapack_int stride(const Matrix& matrix) { return size(std::max<std::int64_t>(matrix.rows, 1)); }

void check(lapack_int info, const std::string& routine) {
  if (info == LAPACK_WORK_MEMORY_ERROR) throw std::bad_alloc();
  if (info != 0) throw failure("LAPACK's " + routine + " failed with the code " + std::to_string(info));
}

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
  const double noise = 16 * std::sqrt(static_cast<double>(scaled.columns)) * DBL_EPSILON;
  return std::ranges::count_if(values, [&](double value) { return value > noise * values.front(); });
}

// With D the columns' lengths and U S V' the kept part of matrix / D, the solutions are those of V' D X = U'
// B / S. Rows in order of size keep the QR factorisation of D V accurate, however the lengths differ.
Matrix shortest_solution(const Matrix& matrix, const Matrix& right_sides, std::int64_t rank) {
  Matrix scaled = matrix;
  const std::vector<double> lengths = normalise_columns(scaled);
  const Svd svd = singular_values(scaled, /*with_vectors=*/true);
  std::vector<std::int64_t> order(matrix.columns);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::int64_t j) { return lengths[j]; });

  Matrix conditions(matrix.columns, rank);
  Matrix sorted(matrix.columns, right_sides.columns);
  for (std::int64_t k = 0; k < rank; ++k) {
    for (std::int64_t i = 0; i < matrix.columns; ++i)
      conditions(i, k) = lengths[order[i]] * svd.right(order[i], k);
    for (std::int64_t j = 0; j < right_sides.columns; ++j) {
      const std::span<const double> left = svd.left.column(k);
      sorted(k, j) =
          std::inner_product(left.begin(), left.end(), right_sides.column(j).begin(), 0.0) / svd.values[k];
    }
  }
  check(LAPACKE_dgels(LAPACK_COL_MAJOR, 'T', size(conditions.rows), size(rank), size(sorted.columns),
                      conditions.values.data(), stride(conditions), sorted.values.data(), stride(sorted)),
        "dgels");
  Matrix solution(sorted.rows, sorted.columns);
  for (std::int64_t j = 0; j < sorted.columns; ++j) {
    for (std::int64_t i = 0; i < sorted.rows; ++i) solution(order[i], j) = sorted(i, j) + 0.0;
  }
  return solution;
}

}  // namespace rankwise::dense
