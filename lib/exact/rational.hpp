#pragma once

#include <optional>
#include <tuple>

#include "exact/integer.hpp"

namespace rankwise {

/// A fraction in lowest terms, with a positive denominator.
class Rational {
 public:
  Rational() = default;
  Rational(Integer whole) : numerator_(std::move(whole)) {}
  Rational(Integer numerator, Integer denominator);

  /// From text such as 12 or -3/7.
  static Rational parse(const std::string& text);
  /// The exact value of a finite double.
  static Rational of_double(double value);

  const Integer& numerator() const { return numerator_; }
  const Integer& denominator() const { return denominator_; }
  bool is_whole() const { return fmpz_is_one(denominator_.get()) != 0; }
  /// For FLINT to read. It lasts as long as this value does.
  fmpq view() const { return {*numerator_.get(), *denominator_.get()}; }

  std::string text() const;
  /// The nearest double.
  double to_double() const;
  /// None if the denominator has no inverse.
  std::optional<std::uint64_t> residue(std::uint64_t modulus) const;

  /// Replaces this value x with x * scale + other * other_scale.
  void scale_and_add(const Integer& scale, const Rational& other, const Integer& other_scale);

  bool operator==(const Rational&) const = default;
  auto fields() { return std::tie(numerator_, denominator_); }

 private:
  Integer numerator_;
  Integer denominator_ = 1;
};

}  // namespace rankwise
