// Numbers as text, fast enough to keep up with a disk. Digits are made eight at a time in one 64-bit word.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace rankwise {

static_assert(std::endian::native == std::endian::little, "digits are packed into little-endian words");

/// The room that `write_number` needs. It may overwrite bytes beyond the end that it returns.
constexpr std::size_t number_room = 48;

namespace detail {

constexpr std::uint64_t eight_zeros = 0x3030303030303030;
constexpr std::uint64_t ten_to_the_8 = 100'000'000;

/// The digits of each value below 10^4, one to a byte. A look-up is twice as fast as dividing further.
extern const std::array<std::uint32_t, 10'000> four_digits;

/// The digits of a value below 10^8, one to a byte.
inline std::uint64_t eight_digits(std::uint64_t value) {
  const auto narrow = static_cast<std::uint32_t>(value);
  return four_digits[narrow / 10'000] | std::uint64_t{four_digits[narrow % 10'000]} << 32;
}

inline char* write_digits(char* out, std::uint64_t digits, int count = 8) {
  digits |= eight_zeros;
  std::memcpy(out, &digits, sizeof digits);
  return out + count;
}

/// A value below 10^8, without leading zeros.
inline char* write_leading_digits(char* out, std::uint64_t value) {
  const std::uint64_t digits = eight_digits(value);
  const int zeros = std::countr_zero(digits | 1ULL << 56) / 8;
  return write_digits(out, digits >> 8 * zeros, 8 - zeros);
}

}  // namespace detail

inline char* write_number(char* out, std::uint64_t value) {
  using namespace detail;
  if (value < ten_to_the_8) return write_leading_digits(out, value);
  const std::uint64_t high = value / ten_to_the_8;
  if (high < ten_to_the_8) {
    out = write_leading_digits(out, high);
  } else {
    out = write_leading_digits(out, high / ten_to_the_8);
    out = write_digits(out, eight_digits(high % ten_to_the_8));
  }
  return write_digits(out, eight_digits(value % ten_to_the_8));
}

inline char* write_number(char* out, std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  *out = '-';
  return write_number(out + (value < 0 ? 1 : 0), value < 0 ? -bits : bits);
}

/// The shortest digits that read back exactly, with an exponent below 1e-4 and from 1e16, as Python has it.
/// A whole number gets no point.
char* write_number(char* out, double value);

}  // namespace rankwise
