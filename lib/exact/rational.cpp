#include "exact/rational.hpp"

#include <cfloat>
#include <cmath>

#include "exact/big_float.hpp"

namespace rankwise {

Rational::Rational(Integer numerator, Integer denominator)
    : numerator_(std::move(numerator)), denominator_(std::move(denominator)) {
  _fmpq_canonicalise(numerator_.get(), denominator_.get());
}

Rational Rational::parse(const std::string& text) {
  const auto read = [](const std::string& digits) {
    Integer value;
    fmpz_set_str(value.get(), digits.c_str() + (digits.starts_with('+') ? 1 : 0), 10);
    return value;
  };
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) return read(text);
  return {read(text.substr(0, slash)), read(text.substr(slash + 1))};
}

Rational Rational::of_double(double value) {
  int exponent = 0;
  const Integer mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(value, &exponent), DBL_MANT_DIG));
  exponent -= DBL_MANT_DIG;
  const Integer scale = Integer(2).power(std::abs(exponent));
  return exponent >= 0 ? Rational(mantissa * scale) : Rational(mantissa, scale);
}

std::string Rational::text() const {
  return is_whole() ? numerator_.text() : numerator_.text() + '/' + denominator_.text();
}

double Rational::to_double() const { return BigFloat(*this, DBL_MANT_DIG).to_double(); }

std::optional<std::uint64_t> Rational::residue(std::uint64_t modulus) const {
  Integer big_modulus;
  fmpz_set_ui(big_modulus.get(), modulus);
  Integer inverse;
  if (fmpz_invmod(inverse.get(), denominator_.get(), big_modulus.get()) == 0) return {};
  return fmpz_fdiv_ui((numerator_ * inverse).get(), modulus);
}

void Rational::scale_and_add(const Integer& scale, const Rational& other, const Integer& other_scale) {
  if (is_whole() && other.is_whole()) {
    fmpz_mul(numerator_.get(), numerator_.get(), scale.get());
    fmpz_addmul(numerator_.get(), other.numerator_.get(), other_scale.get());
    return;
  }
  const Rational left(numerator_ * scale, denominator_);
  const Rational right(other.numerator_ * other_scale, other.denominator_);
  _fmpq_add(numerator_.get(), denominator_.get(), left.numerator_.get(), left.denominator_.get(),
            right.numerator_.get(), right.denominator_.get());
}

}  // namespace rankwise
