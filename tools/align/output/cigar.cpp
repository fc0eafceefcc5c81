#include "align/output/cigar.hpp"

#include <array>
#include <cstring>

namespace rankwise::align {
namespace {

struct ShortNumber {
  std::array<char, 3> digits{};
  std::uint8_t size = 0;
};

/// Nearly all runs are shorter than 1000, and a table writes their lengths without a branch.
constexpr auto short_numbers = [] {
  std::array<ShortNumber, 1000> table{};
  for (int value = 0; value < std::ssize(table); ++value) {
    ShortNumber& number = table[value];
    for (const int unit : {100, 10, 1}) {
      if (value >= unit || unit == 1)
        number.digits[number.size++] = static_cast<char>('0' + value / unit % 10);
    }
  }
  return table;
}();

}  // namespace

Text& operator<<(Text& text, std::span<const CigarRun> cigar) {
  constexpr std::size_t longest_run = 11;
  return text.append(longest_run * cigar.size() + number_room, [&](char* out) {
    for (const auto [operation, length] : cigar) {
      if (length < std::ssize(short_numbers)) {
        std::memcpy(out, &short_numbers[length], sizeof(ShortNumber));
        out += short_numbers[length].size;
      } else {
        out = write_number(out, std::int64_t{length});
      }
      *out++ = operation;
    }
    return out;
  });
}

}  // namespace rankwise::align
