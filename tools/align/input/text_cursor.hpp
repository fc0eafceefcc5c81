#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "align/input/byte_set.hpp"

namespace rankwise::align {

/// Walks through text of any line length with a small buffer. A line ends in LF, CR LF or CR.
class TextCursor {
 public:
  /// Gives the next bytes and their number, which is 0 only at the end.
  using Source = std::function<std::size_t(std::span<char>)>;
  static constexpr int end_of_text = -1;

  /// `offset` is that of the source's first byte.
  TextCursor(Source source, std::int64_t offset, std::size_t buffer_bytes = 1 << 16)
      : source_(std::move(source)), buffer_(buffer_bytes), buffered_to_(offset) {}

  std::int64_t offset() const { return buffered_to_ - std::ssize(rest_); }
  std::int64_t lines_passed() const { return lines_passed_; }
  void restart_line_count() { lines_passed_ = 0; }

  int peek() { return !rest_.empty() || refill() ? static_cast<std::uint8_t>(rest_.front()) : end_of_text; }

  /// Passes the next byte if it is this one.
  bool accept(std::uint8_t byte) {
    if (peek() != byte) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Files joined by `cat` have one before any header.
  bool skip_byte_order_mark() { return accept(0xEF) && accept(0xBB) && accept(0xBF); }

  /// Passes a run of the set's members, and hands it to `consume` in one or more parts.
  template <class Consume>
  void take(const ByteSet& set, Consume consume) {
    do {
      const std::size_t length = set.span(rest_);
      consume(rest_.substr(0, length));
      rest_.remove_prefix(length);
    } while (rest_.empty() && refill());
  }

  void skip(const ByteSet& set) {
    take(set, [](std::string_view) {});
  }

  /// Passes the end of a line, if that comes next. The end of the text is one too.
  bool accept_line_end() {
    const bool carriage_return = accept('\r');
    if (!accept('\n') && !carriage_return) return peek() == end_of_text;
    ++lines_passed_;
    return true;
  }

  void skip_line() {
    static constexpr ByteSet within_line =
        ByteSet::where([](int byte) { return byte != '\n' && byte != '\r'; });
    while (!accept_line_end()) skip(within_line);
  }

 private:
  bool refill() {
    rest_ = {buffer_.data(), ended_ ? 0 : source_(buffer_)};
    buffered_to_ += std::ssize(rest_);
    ended_ = rest_.empty();
    return !ended_;
  }

  Source source_;
  std::vector<char> buffer_;
  std::string_view rest_;
  std::int64_t buffered_to_;
  std::int64_t lines_passed_ = 0;
  bool ended_ = false;
};

}  // namespace rankwise::align
