#include "io/table/decimal_mark.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rankwise {
namespace {

/// 1,234 is a thousand in one country and about one in another.
bool may_group_thousands(std::string_view number, std::size_t mark) {
  const std::size_t first = number.find_first_not_of("+- ");
  return number.size() - mark == 4 && mark > first && mark - first <= 3 && number[first] != '0';
}

void note_use(MarkUse& use, const SampleRow& row, std::string_view number, char mark, bool is_usual) {
  const std::size_t place = number.find(mark);
  if (place == std::string_view::npos) return;
  if (is_usual || !may_group_thousands(number, place)) {
    use.is_decimal = true;
  } else if (!use.doubt) {
    use.doubt = {row.line, fmt::format("the {0} in {1} may mark decimals or thousands; say --decimal {0}, or "
                                       "remove thousands separators",
                                       mark == ',' ? "comma" : "point", quote_for_message(number))};
  }
}

}  // namespace

// Semicolons separate where commas are the usual mark.
ColumnMarks find_marks(std::span<const SampleRow> data, std::size_t column, char separator) {
  ColumnMarks marks;
  for (const SampleRow& row : data) {
    if (!row.is_number(column)) continue;
    const Field& field = row.fields[column];
    note_use(marks.point, row, field.text, '.', separator != ';');
    const bool may_be_ragged = separator == no_separator && !field.quoted;
    if (!may_be_ragged) note_use(marks.comma, row, field.text, ',', separator == ';');
  }
  return marks;
}

char choose_decimal_mark(std::span<const ColumnMarks> columns, char separator) {
  const auto usual = separator == ';' ? &ColumnMarks::comma : &ColumnMarks::point;
  const auto unusual = separator == ';' ? &ColumnMarks::point : &ColumnMarks::comma;
  const auto letter_of = [](auto mark) { return mark == &ColumnMarks::comma ? ',' : '.'; };
  for (const auto mark : {usual, unusual}) {
    const auto is_decimal = [&](const ColumnMarks& column) { return (column.*mark).is_decimal; };
    if (std::ranges::any_of(columns, is_decimal)) return letter_of(mark);
  }
  for (const ColumnMarks& column : columns) {
    if (const auto& doubt = (column.*unusual).doubt) throw Ambiguity(*doubt);
  }
  return letter_of(usual);
}

}  // namespace rankwise
