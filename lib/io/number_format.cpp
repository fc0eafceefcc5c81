// The shortest digits come from Dragonbox (Jeon, "Dragonbox: a new floating-point binary-to-decimal
// conversion algorithm", 2020). Laying them out here takes half the time of std::to_chars.
#include "io/number_format.hpp"

#include <dragonbox/dragonbox.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string_view>

namespace rankwise {

constinit const std::array<std::uint32_t, 10'000> detail::four_digits = [] {
  std::array<std::uint32_t, 10'000> table{};
  for (std::uint32_t n = 0; n < table.size(); ++n)
    table[n] = n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24;
  return table;
}();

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
    const bool ends_early = last == 0;
    const std::uint64_t backwards = __builtin_bswap64(ends_early ? middle : last);
    return (ends_early ? 9 : most_digits) - std::countr_zero(backwards) / 8;
  }

  void write(char* out) const {
    *out = static_cast<char>('0' + first);
    write_digits(write_digits(out + 1, middle), last);
  }

  /// Writes the digits again one place further right, from the one at `position` on, which is 1 to 16.
  void shift_from(char* out, int position) const {
    const std::uint64_t word = position <= 8 ? middle : last;
    write_digits(out + position + 1, word >> 8 * ((position - 1) % 8));
    if (position <= 8) write_digits(out + 10, last);
  }
};

Decimal shortest_decimal(double positive) {
  namespace policy = jkj::dragonbox::policy;
  constexpr std::uint64_t unit = ten_to_the_8 * ten_to_the_8;
  static constexpr std::array<std::uint64_t, 3> scales{1, 10, 100};
  const auto shortest =
      jkj::dragonbox::to_decimal(positive, policy::sign::ignore, policy::trailing_zero::ignore);
  std::uint64_t significand = shortest.significand;
  int exponent = shortest.exponent;
  // Normal numbers have 15 to 17 digits, too mixed for a branch.
  const std::size_t missing = (significand < unit ? 1 : 0) + (significand < unit / 10 ? 1 : 0);
  significand *= scales[missing];
  exponent -= static_cast<int>(missing);
  for (; significand < unit; significand *= 10) --exponent;
  const std::uint64_t high = significand / ten_to_the_8;
  return {high / ten_to_the_8, eight_digits(high % ten_to_the_8), eight_digits(significand % ten_to_the_8),
          exponent + most_digits - 1};
}

char* write_with_point(char* out, const Decimal& decimal, int whole_digits) {
  const int digits = decimal.significant_digits();
  decimal.write(out);
  decimal.shift_from(out, whole_digits);
  out[whole_digits] = '.';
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

[[gnu::flatten]] char* write_number(char* out, double value) {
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
