#include "io/table/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/table/header.hpp"
#include "io/utf8.hpp"
#include "rankwise/error.hpp"

namespace rankwise {
namespace {

using Rows = std::span<const SampleRow>;

constexpr std::size_t most_sample_rows = 2000;
constexpr std::size_t fewest_sample_rows = 4;

/// Removes the line with which Excel names the separator, and returns that.
std::optional<char> take_separator_line(std::string_view& text) {
  const std::string_view line = text.substr(text.starts_with('"') ? 1 : 0);
  if (!line.starts_with("sep=") || line.size() < 6 || is_line_end(line[4])) return {};
  if (!is_line_end(line[5]) && line[5] != '"' && line[5] != line[4]) return {};
  text.remove_prefix(next_line(text.data()) - text.data());
  return line[4];
}

/// Whether a column holds numbers goes by its first value, in either decimal mark: the wrong mark is an
/// error.
ColumnInfo::Kind kind_of_column(Rows data, std::size_t column, bool by_majority) {
  using Kind = ColumnInfo::Kind;
  const auto count = [&](auto holds) {
    return std::ranges::count_if(data, [&](const SampleRow& row) { return (row.*holds)(column); });
  };
  const bool forgives_text = by_majority && count(&SampleRow::is_number) >= count(&SampleRow::is_text);
  Kind kind = Kind::empty;
  for (const SampleRow& row : data) {
    if (kind == Kind::empty && row.is_text(column) && !forgives_text) return Kind::text;
    if (!row.is_number(column)) continue;
    if (row.kinds[column] == Cell::Kind::real) return Kind::real;
    kind = Kind::integer;
  }
  return kind;
}

/// Separators at the ends of lines make no column, unless something is in it.
std::vector<ColumnInfo> describe_columns(std::vector<std::string> names, Rows data, std::size_t keys) {
  // The first row may be one that leaves off its last key.
  const SampleRow* first =
      data.empty() ? nullptr : &data[data.size() > 1 && data[0].fields.size() < keys ? 1 : 0];
  const std::size_t fields = names.empty() && first != nullptr ? first->fields.size() : names.size();
  while (!names.empty() && names.back().empty()) names.pop_back();
  std::size_t width = std::max(names.size(), keys);
  for (const SampleRow& row : data) width = std::max(width, std::min(row.filled_width(), fields));
  names.resize(width);
  std::vector<ColumnInfo> columns;
  for (std::size_t c = 0; c < width; ++c)
    columns.push_back({std::move(names[c]), kind_of_column(data, c, /*by_majority=*/keys > 0)});
  return columns;
}

std::vector<std::string> names_in(const Record& header, bool omits_index) {
  std::vector<std::string> names(omits_index ? 1 : 0);
  std::string storage;
  for (const Field& field : header.fields) names.emplace_back(field.unescaped(storage));
  return names;
}

/// The header that numpy.savetxt writes: a comment just above the first row, and as wide.
std::optional<Record> commented_header(std::string_view text, const SampleRow& first, char separator) {
  std::string_view above(text.data(), first.start);
  above = above.substr(0, above.find_last_not_of("\r\n") + 1);
  above.remove_prefix(above.find_last_of("\r\n") + 1);
  if (!above.starts_with('#') || !first.is_numeric()) return {};
  Record header;
  Splitter(separator, first.start).read_record(above.data() + 1, header);
  return header.next != nullptr && header.fields.size() == first.fields.size() ? std::optional(header)
                                                                               : std::nullopt;
}

Error error_for(const TextLayout& layout, const Ambiguity& ambiguity) {
  return bad_input(
      fmt::format("{}: {}", layout.schema.place(layout.sample_line + ambiguity.line), ambiguity.cause));
}

/// Fills in `layout`, whose offset and line are those of `text` on entry.
void lay_out(TextLayout& layout, std::string_view text, Rows rows, const TableOptions& options) {
  const auto commented =
      options.header == true ? commented_header(text, rows[0], layout.separator) : std::nullopt;
  const TableTop top = commented                    ? TableTop{}
                       : !options.key_names.empty() ? find_keyed_top(rows, options)
                                                    : find_top(rows, layout.separator, options.header);
  const Rows data = rows.subspan(top.first_data_row());
  std::vector<std::string> names;
  if (commented) names = names_in(*commented, false);
  if (top.header) names = names_in(rows[*top.header], top.header_omits_index);

  layout.titles = top.titles;
  layout.schema.has_header = !names.empty();
  layout.schema.columns = describe_columns(std::move(names), data, options.key_names.size());
  layout.schema.is_vector = layout.schema.columns.size() == 1;
  for (std::size_t column = 0; column < layout.schema.columns.size(); ++column) {
    layout.marks.push_back(find_marks(data, column, layout.separator));
  }
  // Empty rows above the table are padding. Under a header they are the parser's to judge.
  const SampleRow& edge = rows[top.header.value_or(top.titles)];
  layout.data_offset += (top.header ? edge.next : edge.start) - text.data();
  layout.data_line += edge.line + static_cast<std::int64_t>(top.header ? edge.lines : 0);
}

}  // namespace

void refuse_other_encodings(const std::string& name, std::string_view head) {
  const bool wide_letters = head.size() >= 4 && ((head[0] == 0) != (head[1] == 0)) &&
                            (head[0] == 0) == (head[2] == 0) && (head[1] == 0) == (head[3] == 0);
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff") || wide_letters) {
    throw bad_input(name +
                    ": this is UTF-16 text; save it as UTF-8, or convert it with iconv -f UTF-16 -t UTF-8");
  }
  if (head.substr(0, head.find('\n')).find('\0') != std::string_view::npos || head.starts_with("BZh9")) {
    throw bad_input(name + ": this is not text, gzip or .npy; unpack it, or save a workbook as CSV");
  }
}

std::optional<TextLayout> find_layout(const std::string& name, std::string head, bool is_whole_input,
                                      bool must_decide, const TableOptions& options) {
  refuse_other_encodings(name, head);
  const std::size_t size = head.size();
  head.resize(size + 1 + text_padding);
  std::string_view text(head.data(), seal_text(head.data(), size, is_whole_input));

  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  TextLayout layout;
  layout.schema.name = name;
  layout.literals = options.literals;
  layout.complex = options.complex;
  layout.may_omit_last_key = !options.key_names.empty();
  const std::optional<char> declared = take_separator_line(text);
  layout.data_offset = text.data() - head.data();
  layout.data_line = layout.sample_line = declared ? 2 : 1;
  layout.separator = options.separator           ? *options.separator
                     : declared                  ? *declared
                     : options.key_names.empty() ? guess_separator(text, options)
                                                 : guess_key_separator(text, options);

  const std::vector<SampleRow> rows = split_sample(text, layout.separator, most_sample_rows, options);
  const auto with_numbers = static_cast<std::size_t>(std::ranges::count_if(rows, &SampleRow::has_number));
  if (with_numbers < fewest_sample_rows && rows.size() < most_sample_rows && !is_whole_input &&
      !must_decide) {
    return {};
  }
  try {
    if (!rows.empty()) lay_out(layout, text, rows, options);
  } catch (const Ambiguity& ambiguity) {
    throw error_for(layout, ambiguity);
  }
  return layout;
}

char guess_decimal_mark(const TextLayout& layout, std::span<const std::size_t> columns) {
  std::vector<ColumnMarks> marks;
  for (const std::size_t column : columns) marks.push_back(layout.marks[column]);
  try {
    return choose_decimal_mark(marks, layout.separator);
  } catch (const Ambiguity& ambiguity) {
    throw error_for(layout, ambiguity);
  }
}

}  // namespace rankwise
