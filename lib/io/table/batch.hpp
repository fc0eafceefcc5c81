// The rows that one rank holds in one round, column by column.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "io/buffer.hpp"

namespace rankwise {

/// Exact integers down to the column's first decimal, and float64 from there on. So a table can stream
/// without a first pass to learn its types, and in all but one batch of a column one of the two parts is
/// empty.
struct NumberColumn {
  Buffer<std::int64_t> integers;
  Buffer<double> reals;

  std::size_t size() const { return integers.size() + reals.size(); }

  void truncate(std::size_t rows) {
    integers.resize(std::min(rows, integers.size()));
    reals.resize(std::min(rows - integers.size(), reals.size()));
  }

  /// Converts the integers from `first_row` on.
  void make_real(std::size_t first_row = 0) {
    if (first_row >= integers.size()) return;
    reals.insert(reals.begin(), integers.begin() + static_cast<std::ptrdiff_t>(first_row), integers.end());
    integers.resize(first_row);
  }

  auto fields() { return std::tie(integers, reals); }
  bool operator==(const NumberColumn&) const = default;
};

class TextColumn {
 public:
  std::size_t size() const { return starts_.size() - 1; }
  std::size_t bytes() const { return starts_.back(); }

  std::string_view operator[](std::size_t row) const {
    return {letters_.data() + starts_[row], starts_[row + 1] - starts_[row]};
  }

  void push_back(std::string_view cell) {
    const std::size_t start = bytes();
    if (letters_.size() < start + cell.size()) letters_.resize(2 * (start + cell.size()));
    std::ranges::copy(cell, letters_.data() + start);
    starts_.push_back(start + cell.size());
  }

  void truncate(std::size_t rows) {
    starts_.resize(std::min(rows, size()) + 1);
    letters_.resize(bytes());
  }

  auto fields() { return std::tie(letters_, starts_); }

 private:
  Buffer<char> letters_;
  Buffer<std::size_t> starts_{0};
};

struct Batch {
  std::size_t rows = 0;
  std::vector<NumberColumn> numbers;
  std::vector<TextColumn> texts;

  std::int64_t first_line = 0;           ///< counted from 1; the rows of a .npy file are its lines
  std::vector<std::size_t> extra_lines;  ///< for each line on which no row starts, the row that follows it

  std::int64_t line_of(std::size_t row) const {
    const auto extra = std::ranges::upper_bound(extra_lines, row) - extra_lines.begin();
    return first_line + static_cast<std::int64_t>(row) + extra;
  }

  /// Keeps the first `count` rows.
  void truncate(std::size_t count) {
    rows = count;
    for (NumberColumn& column : numbers) column.truncate(count);
    for (TextColumn& column : texts) column.truncate(count);
  }

  auto fields() { return std::tie(rows, numbers, texts, first_line, extra_lines); }
};

}  // namespace rankwise
