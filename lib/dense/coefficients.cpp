#include "dense/coefficients.hpp"

#include <cmath>
#include <numeric>

#include "dense/lapack.hpp"

namespace rankwise::dense {
namespace {

Matrix real_part(const Coefficients& matrix) {
  Matrix part(matrix.rows, matrix.columns);
  std::ranges::transform(matrix.values, part.values.begin(), [](Complex value) { return value.real(); });
  return part;
}

Coefficients as_complex(const Matrix& matrix) {
  Coefficients copy(matrix.rows, matrix.columns);
  std::ranges::copy(matrix.values, copy.values.begin());
  return copy;
}

/// Magnitudes in place of the values. Of a real problem's conjugate pair, the real and the imaginary part.
Eigensystem general_eigensystem(Coefficients left, Coefficients right) {
  const lapack_int order = size(left.rows);
  Eigensystem system{std::vector<double>(order), Coefficients(order, order)};
  if (is_real(left) && is_real(right)) {
    Matrix vectors(order, order);
    Matrix parts(order, 3);
    check(LAPACKE_dggev(LAPACK_COL_MAJOR, 'N', 'V', order, real_part(left).values.data(), order,
                        real_part(right).values.data(), order, &parts(0, 0), &parts(0, 1), &parts(0, 2),
                        nullptr, 1, vectors.values.data(), order),
          "dggev");
    system.vectors = as_complex(vectors);
    for (int i = 0; i < order; ++i)
      system.values[i] = std::hypot(parts(i, 0), parts(i, 1)) / std::abs(parts(i, 2));
  } else {
    Coefficients parts(order, 2);
    check(LAPACKE_zggev(LAPACK_COL_MAJOR, 'N', 'V', order, left.values.data(), order, right.values.data(),
                        order, &parts(0, 0), &parts(0, 1), nullptr, 1, system.vectors.values.data(), order),
          "zggev");
    for (int i = 0; i < order; ++i) system.values[i] = std::abs(parts(i, 0)) / std::abs(parts(i, 1));
  }
  // 0 / 0 comes from a null vector of both sides.
  std::ranges::replace_if(system.values, [](double value) { return std::isnan(value); }, 0);
  return system;
}

}  // namespace

bool is_real(const Coefficients& matrix) {
  return std::ranges::all_of(matrix.values, [](Complex value) { return value.imag() == 0; });
}

std::vector<std::int64_t> ascending_order(const std::vector<double>& keys) {
  std::vector<std::int64_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::int64_t index) { return keys[index]; });
  return order;
}

Coefficients operator*(const Coefficients& left, const Coefficients& right) {
  Coefficients product(left.rows, right.columns);
  for (std::int64_t j = 0; j < right.columns; ++j) {
    for (std::int64_t k = 0; k < left.columns; ++k) {
      for (std::int64_t i = 0; i < left.rows; ++i) product(i, j) += left(i, k) * right(k, j);
    }
  }
  return product;
}

Coefficients adjoint(const Coefficients& matrix) {
  Coefficients result = matrix.transposed();
  for (Complex& value : result.values) value = std::conj(value);
  return result;
}

Eigensystem hermitian_eigensystem(Coefficients matrix) {
  std::vector<double> values(matrix.rows);
  for (std::int64_t i = 0; i < matrix.rows; ++i) matrix(i, i).imag(0);
  if (is_real(matrix)) {
    Matrix real = real_part(matrix);
    check(LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', size(real.rows), real.values.data(), stride(real),
                         values.data()),
          "dsyevd");
    std::ranges::copy(real.values, matrix.values.begin());
  } else {
    check(LAPACKE_zheevd(LAPACK_COL_MAJOR, 'V', 'U', size(matrix.rows), matrix.values.data(), stride(matrix),
                         values.data()),
          "zheevd");
  }
  return {std::move(values), std::move(matrix)};
}

Coefficients span_of_least_eigenvalues(const Coefficients& left, const Coefficients& right,
                                       std::int64_t count) {
  const Eigensystem system = general_eigensystem(left, right);
  Coefficients span = system.vectors.select_columns(
      std::span<const std::int64_t>(ascending_order(system.values)).first(count));
  std::vector<Complex> scales(count);
  check(LAPACKE_zgeqrf(LAPACK_COL_MAJOR, size(span.rows), size(count), span.values.data(), stride(span),
                       scales.data()),
        "zgeqrf");
  check(LAPACKE_zungqr(LAPACK_COL_MAJOR, size(span.rows), size(count), size(count), span.values.data(),
                       stride(span), scales.data()),
        "zungqr");
  return span;
}

}  // namespace rankwise::dense
