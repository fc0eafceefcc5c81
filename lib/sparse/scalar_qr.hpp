// The batched arithmetic on plain doubles, one system at a time, as a thread of a GPU would run it.
#pragma once

#include <cmath>

#include "sparse/qr_view.hpp"

namespace rankwise::sparse::scalar {

using Real = double;
using std::fabs;
using std::sqrt;

inline Real fmax(Real a, Real b) { return a > b ? a : b; }
inline Real plus_product(Real sum, Real a, Real b) { return sum + a * b; }
inline Real minus_product(Real sum, Real a, Real b) { return sum - a * b; }
inline Real if_above(Real value, double bound, Real yes, Real no) { return value > bound ? yes : no; }

#define RANKWISE_INLINE inline
#include "sparse/qr_scalars-inl.hpp"
#include "sparse/qr_system-inl.hpp"
#undef RANKWISE_INLINE

}  // namespace rankwise::sparse::scalar
