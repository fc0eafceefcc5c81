#include "dense/jacobi.hpp"

#include <cfloat>
#include <cmath>

namespace rankwise::dense {
namespace {

template <class T>
T conjugate(T value) {
  if constexpr (std::is_same_v<T, double>) {
    return value;
  } else {
    return std::conj(value);
  }
}

template <class T>
void rotate_columns(MatrixOf<T>& matrix, std::int64_t p, std::int64_t q, double cosine, T sine) {
  T* __restrict first = matrix.column(p).data();
  T* __restrict second = matrix.column(q).data();
  for (std::int64_t i = 0; i < matrix.rows; ++i) {
    const T x = first[i];
    first[i] = cosine * x - conjugate(sine) * second[i];
    second[i] = cosine * second[i] + sine * x;
  }
}

/// Annihilates entry (p, q), unless it is as nothing beside both of its diagonal entries.
template <class T>
bool annihilate(MatrixOf<T>& matrix, MatrixOf<T>& vectors, std::int64_t p, std::int64_t q) {
  const double first = std::real(matrix(p, p));
  const double second = std::real(matrix(q, q));
  const double size = std::abs(matrix(p, q));
  if (size <= 0.1 * DBL_EPSILON * std::min(std::abs(first), std::abs(second)) + DBL_MIN) return false;
  const double half_gap = (second - first) / 2;
  const double tangent = std::copysign(size / (std::abs(half_gap) + std::hypot(half_gap, size)), half_gap);
  const double cosine = 1 / std::sqrt(1 + tangent * tangent);
  const T sine = tangent * cosine * (matrix(p, q) / size);
  rotate_columns(matrix, p, q, cosine, sine);
  rotate_columns(vectors, p, q, cosine, sine);
  matrix(p, p) = first - tangent * size;
  matrix(q, q) = second + tangent * size;
  matrix(p, q) = matrix(q, p) = 0;
  for (std::int64_t i = 0; i < matrix.rows; ++i) {
    matrix(p, i) = conjugate(matrix(i, p));
    matrix(q, i) = conjugate(matrix(i, q));
  }
  return true;
}

template <class T>
Eigensystem diagonalise(const Coefficients& upper) {
  constexpr int most_sweeps = 60;
  const std::int64_t order = upper.rows;
  MatrixOf<T> matrix(order, order);
  MatrixOf<T> vectors(order, order);
  std::vector<double> values(order);
  for (std::int64_t j = 0; j < order; ++j) {
    vectors(j, j) = 1;
    values[j] = -std::abs(upper(j, j));
    for (std::int64_t i = 0; i <= j; ++i) {
      if constexpr (std::is_same_v<T, double>) {
        matrix(i, j) = upper(i, j).real();
      } else {
        matrix(i, j) = upper(i, j);
      }
      matrix(j, i) = conjugate(matrix(i, j));
    }
  }
  // The large rows go first, so that they never meet a small one that is already mixed with others.
  const std::vector<std::int64_t> rows = ascending_order(values);
  bool has_rotated = true;
  for (int sweep = 0; has_rotated && sweep < most_sweeps; ++sweep) {
    has_rotated = false;
    for (std::int64_t p = 0; p < order; ++p) {
      for (std::int64_t q = p + 1; q < order; ++q)
        has_rotated |= annihilate(matrix, vectors, rows[p], rows[q]);
    }
  }
  for (std::int64_t j = 0; j < order; ++j) values[j] = std::real(matrix(j, j));
  Eigensystem system{{}, Coefficients(order, order)};
  for (const std::int64_t j : ascending_order(values)) {
    std::ranges::copy(vectors.column(j), system.vectors.column(std::ssize(system.values)).begin());
    system.values.push_back(values[j]);
  }
  return system;
}

}  // namespace

Eigensystem graded_eigensystem(const Coefficients& matrix) {
  return is_real(matrix) ? diagonalise<double>(matrix) : diagonalise<Complex>(matrix);
}

}  // namespace rankwise::dense
