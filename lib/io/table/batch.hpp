// The rows that one rank holds in one round, column by column.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "io/buffer.hpp"

namespace rankwise {

/// A fraction, or an integer beyond 64 bits, as it was written.
struct Literal {
  std::size_t row = 0;
  std::string text;

  auto fields() { return std::tie(row, text); }
  bool operator==(const Literal&) const = default;
};

/// Exact integers down to the column's first decimal, and float64 from there on. So a table can stream
/// without a first pass to learn its types, and in all but one batch of a column one of the two parts is
/// empty.
struct NumberColumn {
  Buffer<std::int64_t> integers;
  Buffer<double> reals;
  std::vector<Literal> literals{};  ///< only if they were asked for; their rows hold 0
  Buffer<double> imaginaries{};     ///< likewise; up to the last complex value, in a column without integers

  std::size_t size() const { return integers.size() + reals.size(); }

  void truncate(std::size_t rows) {
    integers.resize(std::min(rows, integers.size()));
    reals.resize(std::min(rows - integers.size(), reals.size()));
    imaginaries.resize(std::min(rows, imaginaries.size()));
    while (!literals.empty() && literals.back().row >= rows) literals.pop_back();
  }

  /// A copy of the rows from `begin` up to `end`. Neither this nor `append` is for complex values.
  NumberColumn slice(std::size_t begin, std::size_t end) const {
    const std::size_t whole = integers.size();
    NumberColumn part{
        {integers.data() + std::min(begin, whole), integers.data() + std::min(end, whole)},
        {reals.data() + (std::max(begin, whole) - whole), reals.data() + (std::max(end, whole) - whole)}};
    auto literal = std::ranges::lower_bound(literals, begin, {}, &Literal::row);
    for (; literal != literals.end() && literal->row < end; ++literal)
      part.literals.push_back({literal->row - begin, literal->text});
    return part;
  }

  /// Adds rows that come later in the same column.
  void append(NumberColumn later) {
    if (size() == 0) {
      *this = std::move(later);
      return;
    }
    for (Literal& literal : later.literals)
      literals.push_back({size() + literal.row, std::move(literal.text)});
    integers.insert(integers.end(), later.integers.begin(), later.integers.end());
    reals.insert(reals.end(), later.reals.begin(), later.reals.end());
  }

  /// Converts the integers from `first_row` on.
  void make_real(std::size_t first_row = 0) {
    if (first_row >= integers.size()) return;
    reals.insert(reals.begin(), integers.begin() + static_cast<std::ptrdiff_t>(first_row), integers.end());
    integers.resize(first_row);
  }

  auto fields() { return std::tie(integers, reals, literals, imaginaries); }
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
  bool is_known_finite = false;          ///< whether the reader has seen to it that no number is infinite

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

  auto fields() { return std::tie(rows, numbers, texts, is_known_finite, first_line, extra_lines); }
};

}  // namespace rankwise
