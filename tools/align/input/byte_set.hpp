#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace rankwise::align {

/// A set of byte values, laid out so that a vector of bytes is looked up with a few shuffles.
class ByteSet {
 public:
  constexpr ByteSet() = default;

  static constexpr ByteSet of(std::string_view bytes) {
    ByteSet set;
    for (const char byte : bytes) set.insert(byte);
    return set;
  }

  template <class Predicate>
  static constexpr ByteSet where(Predicate holds) {
    ByteSet set;
    for (int byte = 0; byte < 256; ++byte) {
      if (holds(byte)) set.insert(byte);
    }
    return set;
  }

  constexpr void insert(std::uint8_t byte) { rows_[row_of(byte)] |= bit_of(byte); }
  constexpr bool contains(std::uint8_t byte) const { return (rows_[row_of(byte)] & bit_of(byte)) != 0; }

  /// The length of the longest prefix of `text` that holds only members.
  std::size_t span(std::string_view text) const;

 private:
  static constexpr int row_of(std::uint8_t byte) { return byte % 16 + byte / 128 * 16; }
  static constexpr int bit_of(std::uint8_t byte) { return 1 << (byte / 16 % 8); }

  alignas(16) std::array<std::uint8_t, 32> rows_{};
};

}  // namespace rankwise::align
