#include "io/table/matrix_market.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <utility>

#include "io/table/cell.hpp"
#include "io/table/plain_number.hpp"
#include "io/utf8.hpp"
#include "rankwise/error.hpp"

namespace rankwise {
namespace {

constexpr std::int64_t most_rows = INT32_MAX;

std::string_view take_word(std::string_view& line) {
  std::size_t length = 0;
  while (length < line.size() && line[length] != ' ' && line[length] != '\t') ++length;
  return std::exchange(line, trim(line.substr(length))).substr(0, length);
}

}  // namespace

bool is_matrix_market(std::string_view head) {
  constexpr std::string_view banner = "%MatrixMarket";
  if (head.starts_with(byte_order_mark)) head.remove_prefix(byte_order_mark.size());
  if (head.starts_with("%%")) head.remove_prefix(1);
  return equal_but_for_case(head.substr(0, banner.size()), banner);
}

/// Skips blank lines and, after the banner, comments.
bool MatrixMarketParser::next_line(std::string_view& text, std::string_view& line) {
  do {
    const auto end = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
    if (end == text.size() || text.substr(end) == "\r") return false;
    line = trim(text.substr(0, end));
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    ++line_;
  } while (line_ > 1 && (line.empty() || line.starts_with('%')));
  return true;
}

bool MatrixMarketParser::parse_header(std::string_view& text) {
  std::string_view line;
  if (line_ == 0 && next_line(text, line)) parse_banner(line);
  if (line_ == 0 || !next_line(text, line)) return false;
  parse_sizes(line);
  return true;
}

void MatrixMarketParser::parse_banner(std::string_view line) {
  const auto take_one_of = [&](std::initializer_list<std::string_view> words) {
    const std::string_view word = take_word(line);
    const auto* found =
        std::ranges::find_if(words, [&](std::string_view known) { return equal_but_for_case(word, known); });
    if (found == words.end())
      fail(fmt::format("the banner has {} where it needs one of: {}",
                       word.empty() ? "nothing" : quote_for_message(word), fmt::join(words, ", ")));
    return *found;
  };
  take_word(line);
  take_one_of({"matrix"});
  is_array_ = take_one_of({"coordinate", "array"}) == "array";
  const std::string_view field =
      take_one_of({"real", "double", "complex", "integer", "unsigned-integer", "pattern"});
  is_pattern_ = field == "pattern" && !is_array_;
  shape_.is_complex = field == "complex";
  const std::string_view symmetry = take_one_of({"general", "symmetric", "hermitian", "skew-symmetric"});
  shape_.symmetry = symmetry == "general"          ? Symmetry::general
                    : symmetry == "skew-symmetric" ? Symmetry::skew
                    : symmetry == "hermitian"      ? Symmetry::hermitian
                                                   : Symmetry::symmetric;
}

std::int64_t MatrixMarketParser::take_count(std::string_view& line, std::int64_t least, std::int64_t most,
                                            std::string_view what) const {
  const std::string_view word = take_word(line);
  std::int64_t count = 0;
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), count);
  if (parsed.ec != std::errc() || parsed.ptr != word.data() + word.size() || count < least || count > most) {
    fail(fmt::format("the {} is {}; give a whole number from {} to {}", what, quote_for_message(word), least,
                     most));
  }
  return count;
}

double MatrixMarketParser::take_value(std::string_view& line, std::int64_t row) const {
  const std::string_view word = take_word(line);
  double value = 0;
  if (parse_plain_real(word.begin(), word.end(), '.', value) == word.end()) return value;
  const Cell cell = read_cell(word, '.');
  if (!cell.is_number() || !std::isfinite(cell.real))
    fail(fmt::format("{} in row {} is not a finite number; correct it", quote_for_message(word), row + 1));
  return cell.real;
}

std::int32_t MatrixMarketParser::first_stored_row(std::int32_t column) const {
  return shape_.symmetry == Symmetry::general ? 0 : column + (shape_.symmetry == Symmetry::skew ? 1 : 0);
}

void MatrixMarketParser::parse_sizes(std::string_view line) {
  shape_.rows = take_count(line, 0, most_rows, "number of rows");
  shape_.columns = take_count(line, 0, most_rows, "number of columns");
  if (shape_.symmetry != Symmetry::general && shape_.rows != shape_.columns)
    fail("a matrix with a symmetry must be square; correct the banner or the sizes");
  const std::int64_t side = shape_.rows - first_stored_row(0);
  declared_ = !is_array_                             ? take_count(line, 0, INT64_MAX, "number of entries")
              : shape_.symmetry == Symmetry::general ? shape_.rows * shape_.columns
                                                     : side * (side + 1) / 2;
  if (!line.empty()) fail("the line of sizes has too many numbers; check the banner");
  next_ = {first_stored_row(0), 0, 0};
}

MatrixEntry MatrixMarketParser::parse_entry(std::string_view line) {
  if (++seen_ > declared_)
    fail(fmt::format("there are more than the {} entries that were declared; correct the sizes", declared_));
  MatrixEntry entry = next_;
  if (!is_array_) {
    entry.row = static_cast<std::int32_t>(take_count(line, 1, shape_.rows, "row") - 1);
    entry.column = static_cast<std::int32_t>(take_count(line, 1, shape_.columns, "column") - 1);
  } else if (++next_.row == shape_.rows) {
    next_.row = first_stored_row(++next_.column);
  }
  entry.value.real(is_pattern_ ? 1 : take_value(line, entry.row));
  if (shape_.is_complex) entry.value.imag(take_value(line, entry.row));
  if (!line.empty()) fail("this entry has too many numbers; check the banner");
  return entry;
}

void MatrixMarketParser::parse_entries(std::string_view& text, const Sink& sink) {
  for (std::string_view line; next_line(text, line);) {
    const MatrixEntry entry = parse_entry(line);
    if (shape_.symmetry == Symmetry::skew && entry.row == entry.column && entry.value != 0.0)
      fail("a skew-symmetric matrix has zeros on its diagonal; correct the entry or the banner");
    sink(entry);
    if (!shape_.is_stored_once(entry)) continue;
    sides_ |= entry.row > entry.column ? 1 : 2;
    if (sides_ == 3)
      fail(
          "a matrix with a symmetry has entries on both sides of its diagonal; give one side, or call it "
          "general");
  }
}

void MatrixMarketParser::finish() const {
  if (seen_ < declared_)
    fail(fmt::format("the file ends after {} of its {} entries; it may be truncated", seen_, declared_));
}

void MatrixMarketParser::fail(const std::string& problem) const {
  throw bad_input(fmt::format("{}:{}: {}", name_, line_, problem));
}

}  // namespace rankwise
