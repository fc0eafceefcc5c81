// Sums without rounding: every value is a whole multiple of one power of two, in an integer wide enough for
// them all (Kulisch, "Computer arithmetic and validity", 2008). Such sums do not depend on their order, and
// lose nothing to cancellation.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace rankwise::treesum {

/// A double as an odd integer times a power of two, or 0.
struct Dyadic {
  explicit Dyadic(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const int biased = static_cast<int>(bits >> 52 & 0x7ff);
    magnitude = (bits & ((1ULL << 52) - 1)) | (biased > 0 ? 1ULL << 52 : 0);
    const int zeros = magnitude == 0 ? 0 : std::countr_zero(magnitude);
    magnitude >>= zeros;
    exponent = std::max(biased, 1) - 1075 + zeros;
  }

  std::uint64_t magnitude;
  int exponent;
};

/// In two's complement, the lowest word first.
template <int Words>
struct FixedPoint {
  /// `value` is a multiple of 2^unit, and leaves room for a sign.
  static FixedPoint of(double value, int unit) {
    const Dyadic dyadic(value);
    FixedPoint result(0);
    if (dyadic.magnitude == 0) return result;
    const int shift = dyadic.exponent - unit;
    const __uint128_t shifted = __uint128_t{dyadic.magnitude} << shift % 64;
    result.words[shift / 64] = static_cast<std::uint64_t>(shifted);
    if (shift / 64 + 1 < Words) result.words[shift / 64 + 1] = static_cast<std::uint64_t>(shifted >> 64);
    return value < 0 ? -result : result;
  }

  FixedPoint() = default;
  explicit FixedPoint(std::int64_t value) {
    words.fill(value < 0 ? UINT64_MAX : 0);
    words[0] = value;
  }

  friend FixedPoint operator+(FixedPoint a, const FixedPoint& b) {
    __uint128_t carry = 0;
    for (int k = 0; k < Words; ++k, carry >>= 64)
      a.words[k] = static_cast<std::uint64_t>(carry += __uint128_t{a.words[k]} + b.words[k]);
    return a;
  }

  FixedPoint operator-() const {
    FixedPoint complement = *this;
    for (std::uint64_t& word : complement.words) word = ~word;
    return complement + FixedPoint(1);
  }

  bool operator==(const FixedPoint&) const = default;

  /// The nearest double. Of the bits beyond the highest 64, rounding needs to know only whether any is set.
  double to_double(int unit) const {
    const bool is_negative = words.back() >> 63 != 0;
    const std::array<std::uint64_t, Words> magnitude = is_negative ? (-*this).words : words;
    int top = Words - 1;
    while (top > 0 && magnitude[top] == 0) --top;
    const int zeros = std::countl_zero(magnitude[top] | 1);
    const __uint128_t leading = (__uint128_t{magnitude[top]} << 64 | (top > 0 ? magnitude[top - 1] : 0))
                                << zeros;
    bool has_more = static_cast<std::uint64_t>(leading) != 0;
    for (int k = 0; k + 1 < top; ++k) has_more |= magnitude[k] != 0;
    const auto rounded = static_cast<double>(static_cast<std::uint64_t>(leading >> 64) | (has_more ? 1 : 0));
    return std::ldexp(is_negative ? -rounded : rounded, unit + 64 * top - zeros);
  }

  std::array<std::uint64_t, Words> words;
};

}  // namespace rankwise::treesum
