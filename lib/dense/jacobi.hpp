// Jacobi's rotations find each eigenvalue of a graded matrix to its own number of digits, where a reduction
// to tridiagonal form gives all the error of the largest (Demmel and Veselić, "Jacobi's method is more
// accurate than QR", 1992). They are tens of times slower, unless the matrix is nearly diagonal.
#pragma once

#include "dense/coefficients.hpp"

namespace rankwise::dense {

/// As `hermitian_eigensystem`.
Eigensystem graded_eigensystem(const Coefficients& matrix);

}  // namespace rankwise::dense
