#pragma once

#include <algorithm>
#include <cstdint>

#include "exact/double_double.hpp"

namespace rankwise::polyeval {

/// A double-double with a 64-bit exponent, so that no power of a point overflows or underflows.
class Scaled {
 public:
  Scaled() = default;
  explicit Scaled(double value) : Scaled({value, 0}, 0) {}

  double to_double() const { return shifted(exponent_).high; }

  friend Scaled operator*(const Scaled& a, const Scaled& b) {
    if (a.is_zero() || b.is_zero()) return {};  // so that absent terms stay absent at an infinite point
    if (!a.is_finite() || !b.is_finite()) return Scaled(a.mantissa_.high * b.mantissa_.high);
    return {a.mantissa_ * b.mantissa_, a.exponent_ + b.exponent_};
  }

  friend Scaled operator+(const Scaled& a, const Scaled& b) {
    if (!a.is_finite() || !b.is_finite()) return Scaled(a.mantissa_.high + b.mantissa_.high);
    if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
    const std::int64_t exponent = std::max(a.exponent_, b.exponent_);
    return {a.shifted(a.exponent_ - exponent) + b.shifted(b.exponent_ - exponent), exponent};
  }

 private:
  Scaled(DoubleDouble mantissa, std::int64_t exponent) : mantissa_(mantissa) {
    if (!is_finite()) return;
    int excess = 0;
    mantissa_ = {std::frexp(mantissa.high, &excess), std::ldexp(mantissa.low, -excess)};
    exponent_ = exponent + excess;
  }

  bool is_zero() const { return mantissa_.high == 0; }
  bool is_finite() const { return std::isfinite(mantissa_.high); }

  DoubleDouble shifted(std::int64_t exponent) const {
    const auto bounded = static_cast<int>(std::clamp<std::int64_t>(exponent, -4096, 4096));
    return {std::ldexp(mantissa_.high, bounded), std::ldexp(mantissa_.low, bounded)};
  }

  DoubleDouble mantissa_;
  std::int64_t exponent_ = 0;
};

}  // namespace rankwise::polyeval
