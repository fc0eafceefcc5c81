// The fast path for numbers in sealed text (see records.hpp). Each function returns the end of the number, or
// null to leave the cell to `read_cell`.
#pragma once

#include <fast_float/fast_float.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "io/buffer.hpp"
#include "io/table/records.hpp"

namespace rankwise {
namespace detail {

inline std::uint64_t load_word(const char* at) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

/// Reads up to eight digits at once, with no branch on their count (Lemire, "Number parsing at a gigabyte per
/// second", 2021), and returns that count.
inline int read_digits(std::uint64_t word, std::uint64_t& value) {
  word ^= 0x3030303030303030;
  const std::uint64_t above_nine = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
  const int count = std::countr_zero(above_nine) / 8;
  word = word << (32 - 4 * count) << (32 - 4 * count);
  word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
  word = (word * 6553601 >> 16) & 0x0000ffff0000ffff;
  value = word * 42949672960001 >> 32;
  return count;
}

}  // namespace detail

inline const char* parse_plain_integer(const char* at, std::int64_t& value) {
  static constexpr std::array<std::uint64_t, 9> powers{1,       10,        100,        1'000,      10'000,
                                                       100'000, 1'000'000, 10'000'000, 100'000'000};
  const std::uint64_t negative = *at == '-' ? 1 : 0;
  std::uint64_t magnitude = 0;
  // A minus is read as a leading zero, so that mixed signs cost no branch.
  int length = detail::read_digits(detail::load_word(at) + negative * ('0' - '-'), magnitude);
  if (length == static_cast<int>(negative)) return nullptr;
  for (int count = length; count == 8; length += count) {
    std::uint64_t more = 0;
    count = detail::read_digits(detail::load_word(at + length), more);
    magnitude = magnitude * powers[count] + more;
    if (length + count > 19 + static_cast<int>(negative) || magnitude >> 63 != 0) return nullptr;
  }
  value = static_cast<std::int64_t>((magnitude ^ -negative) + negative);
  return at + length;
}

inline const char* parse_plain_real(const char* at, const char* text_end, char decimal_mark, double& value) {
  const auto parsed = fast_float::from_chars_advanced(
      at, text_end, value, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (parsed.ec != std::errc() || !std::isfinite(value) || parsed.ptr[-1] == ',') return nullptr;
  const bool may_be_integer_zero = value == 0 && *at == '-';  // -0 reads as 0 wherever it stands
  return may_be_integer_zero ? nullptr : parsed.ptr;
}

/// Appends the lines before `limit` for as long as `parse` takes each whole, and returns where it stopped.
template <class T, class Parse>
const char* parse_plain_lines(const char* at, const char* limit, Buffer<T>& values, Parse parse) {
  const std::size_t before = values.size();
  values.resize(before + (limit - at + 1) / 2);
  T* out = values.data() + before;
  for (; at < limit; ++out) {
    const char* end = parse(at, *out);
    if (end == nullptr || !is_line_end(*end)) break;
    at = skip_line_end(end);
  }
  values.resize(out - values.data());
  return at;
}

}  // namespace rankwise
