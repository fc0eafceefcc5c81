// The batched arithmetic on plain doubles, for a processor or for the threads of a GPU.
#pragma once

#include <cmath>

#include "sparse/qr_view.hpp"

#ifdef __CUDACC__
#define RANKWISE_INLINE __device__ __forceinline__
#else
#define RANKWISE_INLINE inline
#endif

namespace rankwise::sparse::scalar {

using Real = double;
using std::fabs;
using std::sqrt;

RANKWISE_INLINE Real fmax(Real a, Real b) { return a > b ? a : b; }
RANKWISE_INLINE Real plus_product(Real sum, Real a, Real b) { return sum + a * b; }
RANKWISE_INLINE Real minus_product(Real sum, Real a, Real b) { return sum - a * b; }
RANKWISE_INLINE Real if_above(Real value, double bound, Real yes, Real no) {
  return value > bound ? yes : no;
}

/// A pointer to every so many numbers: those of one system among several, or a column of a front kept by
/// rows.
template <class Scalar>
struct Strided {
  constexpr Scalar& operator[](std::int64_t index) const { return first[index * stride]; }
  constexpr Strided operator+(std::int64_t count) const { return {first + count * stride, stride}; }

  Scalar* first;
  int stride;
};

/// For teams that keep fronts by rows, so that neighbouring workers touch neighbouring numbers.
struct ByRows {
  static constexpr bool is_alone = false;
  static constexpr int rows_at_once = 8;

  template <class Array>
  static RANKWISE_INLINE Array column(Array front, std::int64_t /*rows*/, int columns, std::int64_t j) {
    return {&front[j], columns * front.stride};
  }
};

#include "sparse/qr_scalars-inl.hpp"
#include "sparse/qr_system-inl.hpp"
#undef RANKWISE_INLINE

}  // namespace rankwise::sparse::scalar
