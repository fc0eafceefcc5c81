// The small matrices of a subspace method. They are always stored as complex, so that the method is written
// once; one without imaginary parts goes to LAPACK's real routines, and gives real results. Nothing here is
// collective.
#pragma once

#include <complex>

#include "dense/matrix.hpp"

namespace rankwise::dense {

using Complex = std::complex<double>;
using Coefficients = MatrixOf<Complex>;

bool is_real(const Coefficients& matrix);

/// The indices of the `keys`, least key first.
std::vector<std::int64_t> ascending_order(const std::vector<double>& keys);

Coefficients operator*(const Coefficients& left, const Coefficients& right);
Coefficients adjoint(const Coefficients& matrix);

struct Eigensystem {
  std::vector<double> values;
  Coefficients vectors;

  auto fields() { return std::tie(values, vectors); }
};

/// Of a Hermitian matrix, of which the upper triangle is read. The values ascend.
Eigensystem hermitian_eigensystem(Coefficients matrix);

/// Orthonormal columns that span the eigenvectors of `left` y = v `right` y with the `count` least |v|.
Coefficients span_of_least_eigenvalues(const Coefficients& left, const Coefficients& right,
                                       std::int64_t count);

}  // namespace rankwise::dense
