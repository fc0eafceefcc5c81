#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

namespace rankwise {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

inline bool starts_letter(char byte) { return (byte & 0xc0) != 0x80; }

inline std::size_t count_letters(std::string_view text) { return std::ranges::count_if(text, starts_letter); }

inline bool equal_but_for_case(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char byte) { return std::tolower(byte); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

/// The whole letters that fit in so many bytes.
inline std::string_view first_letters(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && !starts_letter(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

}  // namespace rankwise
