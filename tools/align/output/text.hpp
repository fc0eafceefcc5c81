#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <string_view>

#include "io/buffer.hpp"
#include "io/number_format.hpp"

namespace rankwise::align {

/// Output text. Appending is inline, as a short pair takes less time to align than a stream takes to print
/// it.
class Text {
 public:
  std::string_view view() const { return {bytes_.data(), size_}; }
  void clear() { size_ = 0; }

  /// Appends up to `most` bytes by `write(char*)`, which returns the end of what it wrote.
  template <class Write>
  Text& append(std::size_t most, Write write) {
    if (size_ + most > bytes_.size()) bytes_.resize(2 * size_ + most);
    size_ = write(bytes_.data() + size_) - bytes_.data();
    return *this;
  }

  Text& repeat(char letter, std::size_t count) {
    return append(count, [&](char* out) { return std::fill_n(out, count, letter); });
  }

  Text& operator<<(std::string_view text) {
    return append(text.size(), [&](char* out) { return std::copy_n(text.data(), text.size(), out); });
  }
  Text& operator<<(char letter) { return repeat(letter, 1); }

  template <class Number>
    requires std::is_arithmetic_v<Number>
  Text& operator<<(Number value) {
    using Widest = std::conditional_t<std::integral<Number>, std::int64_t, double>;
    return append(number_room, [&](char* out) { return write_number(out, static_cast<Widest>(value)); });
  }

 private:
  Buffer<char> bytes_;
  std::size_t size_ = 0;
};

}  // namespace rankwise::align
