// Block Gram-Schmidt with Cholesky QR inside each strip, repeated until a pass cancels little (Barlow and
// Smoktunowicz, "Reorthogonalized block classical Gram-Schmidt", 2013). Unlike Householder reflections, it
// works in any inner product. Everything here is collective.
#pragma once

#include <functional>

#include "dense/vectors.hpp"

namespace rankwise::dense {

/// Multiplies by the positive definite B of the inner product x^H B y. Empty for the identity.
using Metric = std::function<Vectors(VectorsView)>;

/// Makes `strip` orthogonal to an orthonormal set, but for rounding, and returns the coefficients that it
/// took off.
Coefficients project_out(VectorSpace& space, const Metric& metric, VectorsView basis, VectorsView strip);

/// Makes one strip orthonormal, and orthogonal to the `bases`. Returns the triangle R for which the new strip
/// times R is the old one less its part in the bases. A dependent vector gives way to a random one, with a
/// zero row of R.
Coefficients orthonormalise_strip(VectorSpace& space, const Metric& metric,
                                  std::initializer_list<VectorsView> bases, VectorsView strip);

/// Leading vectors that are orthonormal stay as they are, but for rounding.
void orthonormalise(VectorSpace& space, const Metric& metric, Vectors& vectors);

}  // namespace rankwise::dense
