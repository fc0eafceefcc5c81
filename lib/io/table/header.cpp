// Where a table's data starts. A typical row is taken from the middle of the sample, the first row like it is
// found, and the header is looked for above that. A line that may be data is never dropped as a title.
#include "io/table/header.hpp"

#include <algorithm>
#include <ranges>

#include "io/utf8.hpp"

namespace rankwise {
namespace {

using Rows = std::span<const SampleRow>;

template <class Predicate>
bool any_column(const SampleRow& row, Predicate holds) {
  return std::ranges::any_of(std::views::iota(std::size_t{0}, row.fields.size()), holds);
}

/// Whether a row has a number or a word such as NA.
bool has_value(const SampleRow& row) {
  return any_column(row, [&](std::size_t c) { return !row.is_text(c) && !row.fields[c].text.empty(); });
}

bool has_text_over_number(const SampleRow& row, const SampleRow& typical) {
  return any_column(row, [&](std::size_t c) { return row.is_text(c) && typical.is_number(c); });
}

bool resembles(const SampleRow& row, const SampleRow& typical) {
  return row.is_numeric() || (row.has_number() && row.filled_width() == typical.filled_width() &&
                              !has_text_over_number(row, typical));
}

bool are_adjacent(const SampleRow& upper, const SampleRow& lower) { return upper.next == lower.start; }

/// Whether the fields from `first` on are 0, 1, 2 ..., which pandas gives to columns that have no names.
bool counts_from_zero(const SampleRow& row, std::size_t first) {
  return !any_column(
      row, [&](std::size_t c) { return c >= first && row.fields[c].text != std::to_string(c - first); });
}

/// Such as 1O, <5, 1/0 or -, but not 2nd or 5 km.
bool is_damaged_number(std::string_view text) {
  const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0 || byte > 127; };
  return text.find_first_of("0123456789+-.,<>~?") == 0 && std::ranges::count_if(text, is_letter) <= 1;
}

/// Whether a row's numbers, of which it has several, could all be years.
bool holds_years(const SampleRow& row) {
  const auto is_other_number = [&](std::size_t c) {
    const Cell cell = read_cell(row.fields[c].text, either_mark);
    return cell.is_number() && (cell.integer < 1800 || cell.integer > 2200);
  };
  return std::ranges::count(row.kinds, Cell::Kind::integer) > 1 && !any_column(row, is_other_number);
}

/// R quotes the names of columns, and not their numbers.
bool quotes_what_is_bare_below(const SampleRow& row, const SampleRow& below) {
  return !any_column(row, [&](std::size_t c) { return !row.fields[c].quoted; }) &&
         any_column(below, [&](std::size_t c) { return below.is_number(c) && !below.fields[c].quoted; });
}

class TopFinder {
 public:
  TopFinder(Rows rows, const SampleRow& typical, char separator, std::optional<bool> has_header)
      : rows_(rows), typical_(typical), separator_(separator), has_header_(has_header) {}

  TableTop find() const {
    const auto like =
        std::ranges::find_if(rows_, [&](const SampleRow& row) { return resembles(row, typical_); });
    for (auto index = static_cast<std::size_t>(like - rows_.begin()); index-- > 0;) {
      if (may_be_data(rows_[index])) continue;
      if (omits_index(index)) return {index, index, true};
      if (!names_the_columns(rows_[index], rows_[index + 1])) continue;
      if (has_header_ == false) return {index, {}};
      check_single_header(index);
      return {index, index};
    }
    std::size_t first = 0;
    while (!may_be_data(rows_[first])) ++first;
    const bool is_header = has_header_ ? *has_header_ : is_header_of_numbers(rows_.subspan(first));
    return {first, is_header ? std::optional(first) : std::nullopt};
  }

 private:
  /// A row whose numbers are all missing has only text, but none where the numbers go.
  bool may_be_data(const SampleRow& row) const {
    const auto is_stray_text = [&](std::size_t c) { return row.is_text(c) && !typical_.is_text(c); };
    return has_value(row) || (row.fields.size() == typical_.fields.size() && row.filled_width() > 1 &&
                              !any_column(row, is_stray_text));
  }

  /// A header of the wrong width counts too, so that its rows are found ragged, unless it may be a sentence.
  bool names_the_columns(const SampleRow& row, const SampleRow& below) const {
    const std::size_t width = row.filled_width();
    if (separator_ == ' ') return width == typical_.filled_width() || width == below.filled_width();
    return width >= std::min<std::size_t>(2, typical_.filled_width());
  }

  bool omits_index(std::size_t index) const {
    const SampleRow& header = rows_[index];
    const Rows data = rows_.subspan(index + 1);
    const std::size_t width = header.fields.size() + 1;
    const auto is_named_row = [&](const SampleRow& row) {
      return row.fields.size() == width && (row.fields[0].quoted || row.kinds[0] != Cell::Kind::real);
    };
    if (has_header_ == false || !are_adjacent(header, data.front()) || typical_.filled_width() != width ||
        !is_named_row(data.front()) || !is_named_row(typical_)) {
      return false;
    }
    if (has_header_ == true || typical_.fields[0].quoted || typical_.is_text(0)) return true;
    const bool may_be_decimal_commas = separator_ == ',' && width == 2 && !typical_.is_text(1);
    std::size_t number = data.front().fields[0].text == "0" ? 0 : 1;
    const auto is_numbered = [&](const SampleRow& row) {
      return row.fields[0].text == std::to_string(number++);
    };
    if (separator_ != ',' && data.size() > 1 && std::ranges::all_of(data, is_numbered)) return true;
    throw Ambiguity{header.line,
                    std::string("this line has one field fewer than the rows below; say --header yes if they "
                                "start with row names, --header no if it is a title") +
                        (may_be_decimal_commas ? ", or --decimal comma if they are one column" : "")};
  }

  /// Of two lines that could be the header, the second may be a damaged row.
  void check_single_header(std::size_t index) const {
    const SampleRow& header = rows_[index];
    const bool one_column = separator_ == no_separator;

    const auto is_named = [&](std::size_t c) {
      return typical_.is_number(c) && !is_damaged_number(header.fields[c].text);
    };
    for (std::size_t c = 0; c < header.fields.size() && !has_header_ && !any_column(header, is_named); ++c) {
      if (!typical_.is_number(c)) continue;
      throw Ambiguity{header.line, quote_for_message(header.fields[c].text) +
                                       " is not a number; correct it, or say --header yes"};
    }
    if (index == 0) return;
    const SampleRow& upper = rows_[index - 1];
    const bool is_sentence = one_column && !is_damaged_number(header.fields[0].text) &&
                             upper.fields[0].text.find(' ') != std::string_view::npos;
    const bool as_wide = separator_ == ' ' ? upper.filled_width() == header.filled_width()
                                           : upper.filled_width() >= header.filled_width();
    if (!are_adjacent(upper, header) || has_value(upper) || is_sentence || !as_wide) return;
    throw Ambiguity{
        header.line,
        quote_for_message(header.fields[header.filled_width() - 1].text) +
            " is not a number, yet the line above looks like the header; correct it or, if either "
            "line is a title or units, start that line with '# '"};
  }

  bool is_header_of_numbers(Rows rows) const {
    if (rows.size() < 2) return false;
    const SampleRow& first = rows.front();
    const bool unnamed_corner = first.fields.size() > 1 && first.fields[0].text.empty();
    const bool is_indexed =
        rows[1].fields[0].text == "0" && (rows.size() < 3 || rows[2].fields[0].text == "1");
    if (unnamed_corner && counts_from_zero(first, 1) && !rows[1].fields[0].text.empty()) return true;
    if (quotes_what_is_bare_below(first, rows[1])) return true;
    const bool from_pandas =
        separator_ == ',' && first.fields.size() > 2 && counts_from_zero(first, 0) &&
        !any_column(rows[1], [&](std::size_t c) { return rows[1].kinds[c] != Cell::Kind::real; });
    if (from_pandas || (unnamed_corner && (is_indexed || typical_.is_text(0))) ||
        (holds_years(first) && !holds_years(rows[1]))) {
      throw Ambiguity{first.line,
                      "these numbers may be the names of the columns; say --header yes or --header no"};
    }
    for (std::size_t c = 0; c < first.fields.size(); ++c) {
      if (!first.is_text(c) || !typical_.is_number(c) || !rows[1].is_number(c)) continue;
      throw Ambiguity{first.line,
                      quote_for_message(first.fields[c].text) +
                          " is not a number, though others on its line and below it are; correct it, "
                          "start a title with '# ', or say --header yes or --header no"};
    }
    return false;
  }

  Rows rows_;
  const SampleRow& typical_;
  char separator_;
  std::optional<bool> has_header_;
};

}  // namespace

TableTop find_top(Rows rows, char separator, std::optional<bool> has_header) {
  std::vector<const SampleRow*> with_numbers;
  for (const SampleRow& row : rows) {
    if (row.has_number()) with_numbers.push_back(&row);
  }
  if (!with_numbers.empty()) {
    return TopFinder(rows, *with_numbers[with_numbers.size() / 2], separator, has_header).find();
  }
  return has_header.value_or(!has_value(rows.front())) ? TableTop{0, 0} : TableTop{};
}

TableTop find_keyed_top(Rows rows, const TableOptions& options) {
  constexpr std::size_t most_titles = 10;

  for (std::size_t index = 0; options.header != false && index < std::min(rows.size(), most_titles);
       ++index) {
    const std::span<const Field> fields = rows[index].fields;
    const auto is_named = [&](const std::string& name) {
      return std::ranges::any_of(fields,
                                 [&](const Field& field) { return equal_but_for_case(field.text, name); });
    };
    if (!std::ranges::all_of(options.key_names, is_named)) continue;
    const auto has_row_name = [&](const SampleRow& row) { return row.fields.size() == fields.size() + 1; };
    const Rows data = rows.subspan(index + 1);
    const bool omits_index =
        std::ranges::all_of(data, has_row_name) &&
        std::ranges::any_of(data, [](const SampleRow& row) { return !row.fields.back().text.empty(); });
    return {index, index, omits_index};
  }
  return options.header == true ? TableTop{0, 0} : TableTop{};
}

}  // namespace rankwise
