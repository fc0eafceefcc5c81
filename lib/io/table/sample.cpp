#include "io/table/sample.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace rankwise {
namespace {

using Kind = Cell::Kind;

constexpr std::size_t rows_to_judge = 200;

bool is_number_kind(Kind kind) { return kind != Kind::text && kind != Kind::missing; }

/// A formula that failed does not make its column one of text.
Kind kind_in_sample(std::string_view text, const TableOptions& options) {
  if (options.literals && is_fraction(text)) return Kind::wide_integer;
  if (options.complex && read_complex(text, either_mark)) return Kind::real;
  return is_spreadsheet_error(text) ? Kind::missing : read_cell(text, either_mark).kind;
}

/// How well one separator explains the sample.
struct Fit {
  char separator = no_separator;
  std::size_t rows = 0;          ///< that it cuts into fields of which some are numbers
  std::size_t numeric_rows = 0;  ///< those of them that have no text
  std::int64_t first_numeric_line = std::numeric_limits<std::int64_t>::max();
  bool cuts_first_row = false;
};

Fit fit_of(std::string_view text, char separator, const TableOptions& options) {
  Fit fit{separator};
  const std::vector<SampleRow> rows = split_sample(text, separator, rows_to_judge, options);
  fit.cuts_first_row = !rows.empty() && rows.front().fields.size() > 1;
  for (const SampleRow& row : rows) {
    const Field& first = row.fields.front();
    const bool may_be_two = !first.quoted && first.text.find(',') != std::string_view::npos;
    const bool counts =
        separator == no_separator ? !may_be_two || options.decimal_mark == ',' : row.fields.size() > 1;
    if (!counts || !row.has_number()) continue;
    ++fit.rows;
    if (!row.is_numeric()) continue;
    ++fit.numeric_rows;
    fit.first_numeric_line = std::min(fit.first_numeric_line, row.line);
  }
  return fit;
}

}  // namespace

bool SampleRow::is_number(std::size_t column) const {
  return column < kinds.size() && is_number_kind(kinds[column]);
}

bool SampleRow::is_text(std::size_t column) const {
  return column < kinds.size() && kinds[column] == Kind::text;
}

bool SampleRow::has_number() const { return std::ranges::any_of(kinds, is_number_kind); }

bool SampleRow::is_numeric() const { return has_number() && std::ranges::count(kinds, Kind::text) == 0; }

std::vector<SampleRow> split_sample(std::string_view text, char separator, std::size_t count,
                                    const TableOptions& options) {
  const char* end = text.data() + text.size();
  const Splitter splitter(separator, end);
  std::vector<SampleRow> rows;
  std::int64_t line = 0;
  for (const char* at = text.data(); at != nullptr && at < end && rows.size() < count;) {
    SampleRow row;
    row.start = at;
    row.line = line;
    splitter.read_record(at, row);
    at = row.next;
    line += static_cast<std::int64_t>(row.lines);
    if (at == nullptr || row.filled_width() == 0) continue;
    for (const Field& field : row.fields) row.kinds.push_back(kind_in_sample(field.text, options));
    rows.push_back(std::move(row));
  }
  return rows;
}

// With no numbers to go by, it is the rarest letter that cuts most rows in two. A lone root is not cut.
char guess_key_separator(std::string_view text, const TableOptions& options) {
  const auto is_cut = [](const SampleRow& row) { return row.fields.size() > 1; };
  if (text.substr(0, text.find('\n')).find("\t|\t") != std::string_view::npos) return '|';  // as NCBI has it
  std::array<std::int64_t, 5> counts{};
  constexpr std::array separators{'\t', ';', ',', '|', ' '};
  for (std::size_t k = 0; k < separators.size(); ++k) {
    counts[k] = std::ranges::count_if(split_sample(text, separators[k], rows_to_judge, options), is_cut);
  }
  const std::int64_t most = std::ranges::max(counts);
  const auto suits = [&](std::int64_t count) { return 4 * count >= 3 * most; };
  return separators[std::ranges::find_if(counts, suits) - counts.begin()];
}

// Of the separators that suit most rows, the one that leaves only numbers wins. A tie goes to the rarer
// letter, because commas and spaces also occur inside cells.
char guess_separator(std::string_view text, const TableOptions& options) {
  std::vector<Fit> fits;
  for (const char separator : {'\t', ';', ',', ' '}) fits.push_back(fit_of(text, separator, options));
  const std::size_t most_rows = std::ranges::max(fits, {}, &Fit::rows).rows;
  const Fit single = fit_of(text, no_separator, options);
  if (most_rows == 0 && single.rows == 0) {
    const auto cutting = std::ranges::find_if(fits, &Fit::cuts_first_row);
    return cutting != fits.end() ? cutting->separator : no_separator;
  }
  const Fit best = std::ranges::max(
      fits, {}, [&](const Fit& fit) { return 2 * fit.rows > most_rows ? fit.numeric_rows + 1 : 0; });
  const bool comma_is_decimal = best.separator == ',' && options.decimal_mark == ',';
  const bool one_column = single.rows + (comma_is_decimal ? 1 : 0) > best.rows &&
                          single.first_numeric_line <= best.first_numeric_line;
  return one_column ? no_separator : best.separator;
}

}  // namespace rankwise
