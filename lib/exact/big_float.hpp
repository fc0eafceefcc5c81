#pragma once

#include "exact/double_double.hpp"
#include "exact/rational.hpp"

namespace rankwise {

/// A float with as many bits as asked for. MPFR rounds correctly, so results are the same on every processor.
class BigFloat {
 public:
  BigFloat(const Rational& value, int bits) {
    mpfr_init2(value_, bits);
    const fmpq fraction = value.view();
    fmpq_get_mpfr(value_, &fraction, MPFR_RNDN);
  }
  BigFloat(const BigFloat& other) {
    mpfr_init2(value_, mpfr_get_prec(other.value_));
    *this = other;
  }
  BigFloat& operator=(const BigFloat& other) {
    if (this != &other) mpfr_set(value_, other.value_, MPFR_RNDN);
    return *this;
  }
  ~BigFloat() { mpfr_clear(value_); }

  /// Another value with the same precision.
  BigFloat like(std::int64_t value) const {
    return {Integer(value), static_cast<int>(mpfr_get_prec(value_))};
  }

  void add_product(const BigFloat& a, const BigFloat& b) {
    mpfr_fma(value_, a.value_, b.value_, value_, MPFR_RNDN);
  }
  void scale_by_power_of_two(long exponent) { mpfr_mul_2si(value_, value_, exponent, MPFR_RNDN); }

  /// None for zero.
  std::optional<long> exponent() const {
    return mpfr_zero_p(value_) ? std::nullopt : std::optional<long>(mpfr_get_exp(value_));
  }

  double to_double() const { return mpfr_get_d(value_, MPFR_RNDN); }
  DoubleDouble to_double_double() const {
    BigFloat rest = *this;
    mpfr_sub_d(rest.value_, value_, to_double(), MPFR_RNDN);
    return {to_double(), rest.to_double()};
  }

 private:
  mpfr_t value_;
};

}  // namespace rankwise
