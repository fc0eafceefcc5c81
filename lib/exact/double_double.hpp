// About 106 bits, as the unevaluated sum of two doubles (Dekker, "A floating-point technique for extending
// the available precision", 1971). std::fma is exact on every processor, so these results are the same on
// all.
#pragma once

#include <cmath>

namespace rankwise {

struct DoubleDouble {
  double high = 0;  ///< the nearest double
  double low = 0;

  static DoubleDouble exact_sum(double a, double b) {
    const double sum = a + b;
    const double b_rounded = sum - a;
    return {sum, (a - (sum - b_rounded)) + (b - b_rounded)};
  }

  friend DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
  }

  friend DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const double product = a.high * b.high;
    return exact_sum(product, std::fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high));
  }
};

}  // namespace rankwise
