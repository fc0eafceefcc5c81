// The shortest digits come from Dragonbox (Jeon, "Dragonbox: a new floating-point binary-to-decimal
// conversion algorithm", 2020). Laying them out here takes half the time of std::to_chars.
#include "io/number_format.hpp"

#include <dragonbox/dragonbox.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string_view>

namespace rankwise {
namespace {

using namespace detail;

constexpr int most_digits = 17;

/// The number first.middle last * 10^exponent. Words hold a digit to a byte, padded with zeros on the right.
struct Decimal {
  std::uint64_t first;
  std::uint64_t middle;
  std::uint64_t last;
  int exponent;

  int significant_digits() const {
    return last != 0 ? most_digits - std::countl_zero(last) / 8 : 9 - std::countl_zero(middle) / 8;
  }

  /// Writes the 16 digits that follow the first `skipped` ones, which are 1 to 16.
  void write_after(char* out, int skipped) const {
    const __uint128_t digits = (__uint128_t{last} << 64 | middle) >> 8 * (skipped - 1);
    write_digits(write_digits(out, static_cast<std::uint64_t>(digits)),
                 static_cast<std::uint64_t>(digits >> 64));
  }

  void write(char* out) const {
    *out = static_cast<char>('0' + first);
    write_after(out + 1, 1);
  }
};

Decimal shortest_decimal(double positive) {
  namespace policy = jkj::dragonbox::policy;
  constexpr std::uint64_t unit = ten_to_the_8 * ten_to_the_8;
  auto [significand, exponent] =
      jkj::dragonbox::to_decimal(positive, policy::sign::ignore, policy::trailing_zero::ignore);
  do {  // repeats only for subnormal numbers
    const int short_by_one = significand < unit ? 1 : 0;
    significand *= 1 + 9 * short_by_one;
    exponent -= short_by_one;
  } while (significand < unit);
  const std::uint64_t high = significand / ten_to_the_8;
  return {high / ten_to_the_8, eight_digits(high % ten_to_the_8), eight_digits(significand % ten_to_the_8),
          exponent + most_digits - 1};
}

char* write_with_point(char* out, const Decimal& decimal, int whole_digits) {
  const int digits = decimal.significant_digits();
  decimal.write(out);
  out[whole_digits] = '.';
  decimal.write_after(out + whole_digits + 1, whole_digits);
  return out + (digits > whole_digits ? digits + 1 : whole_digits);
}

char* write_exponent(char* out, int exponent) {
  *out++ = 'e';
  *out++ = exponent < 0 ? '-' : '+';
  if (std::abs(exponent) < 10) *out++ = '0';
  return write_leading_digits(out, std::abs(exponent));
}

char* write_word(char* out, std::string_view word) { return std::ranges::copy(word, out).out; }

}  // namespace

char* write_number(char* out, double value) {
  if (std::isnan(value)) return write_word(out, "nan");
  *out = '-';
  out += std::signbit(value) ? 1 : 0;
  if (value == 0) return write_word(out, "0");
  if (std::isinf(value)) return write_word(out, "inf");

  const Decimal decimal = shortest_decimal(std::abs(value));
  if (decimal.exponent < -4 || decimal.exponent >= 16) {
    return write_exponent(write_with_point(out, decimal, 1), decimal.exponent);
  }
  if (decimal.exponent >= 0) return write_with_point(out, decimal, decimal.exponent + 1);
  write_word(out, "0.000");
  out += 1 - decimal.exponent;
  decimal.write(out);
  return out + decimal.significant_digits();
}

}  // namespace rankwise
