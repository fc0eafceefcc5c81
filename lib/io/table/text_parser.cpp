#include "io/table/text_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/table/cell.hpp"
#include "io/table/plain_number.hpp"

namespace rankwise {

TextParser::TextParser(const TextLayout& layout, const ChunkRequest& request, std::string_view text,
                       bool ends_input, Batch& batch, ChunkReport& report)
    : layout_(layout),
      request_(request),
      text_(text),
      ends_input_(ends_input),
      batch_(batch),
      report_(report),
      splitter_(layout.separator, text.end()),
      targets_(layout.schema.columns.size()) {
  const Selection& selection = request.selection;
  for (std::size_t slot = 0; slot < selection.numbers.size(); ++slot) {
    targets_[selection.numbers[slot]].numbers = &batch.numbers[slot];
    targets_[selection.numbers[slot]].is_real = request.is_real[slot];
  }
  for (std::size_t slot = 0; slot < selection.texts.size(); ++slot) {
    const std::size_t column = selection.texts[slot];
    targets_[column].texts = &batch.texts[slot];
    targets_[column].has_decimal_commas =
        layout.decimal_mark == ',' && layout.schema.columns[column].kind != ColumnInfo::Kind::text;
  }
  if (selection.key) targets_[*selection.key].is_key = true;
}

[[gnu::flatten]] const char* TextParser::parse(const char* limit) {
  const char* at = text_.begin();
  const bool is_one_column =
      layout_.separator == no_separator && request_.selection.texts.empty() && batch_.numbers.size() == 1;
  while (at < limit) {
    if (is_one_column) at = parse_plain_column(at, limit);
    if (at >= limit) break;
    const char* next = parse_plain_row(at);
    if (next != nullptr) {
      ++batch_.rows;
    } else {
      batch_.truncate(batch_.rows);
      next = parse_record(at);
      if (next == nullptr || !report_.faults.empty()) break;
    }
    at = next;
  }
  batch_.truncate(batch_.rows);
  report_.lines = line();
  return at;
}

/// The commonest table, in the tightest loop.
[[gnu::noinline, gnu::flatten]] const char* TextParser::parse_plain_column(const char* at,
                                                                           const char* limit) {
  NumberColumn& column = batch_.numbers.front();
  if (targets_.front().is_real) {
    at =
        parse_plain_lines(at, limit, column.reals,
                          [end = text_.end(), mark = layout_.decimal_mark](const char* start, double& value) {
                            return parse_plain_real(start, end, mark, value);
                          });
  } else if (request_.selection.type != NumberType::residue) {
    at = parse_plain_lines(at, limit, column.integers, [](const char* start, std::int64_t& value) {
      return parse_plain_integer(start, value);
    });
  }
  batch_.rows = column.size();
  return at;
}

const char* TextParser::parse_plain_row(const char* at) {
  if (targets_.empty() || *splitter_.skip_blanks(at) == '#') return nullptr;
  for (const Target* target = targets_.data();; ++target) {
    at = target->numbers != nullptr ? parse_plain_number(at, *target) : parse_plain_text(at, *target);
    if (at == nullptr) return nullptr;
    if (target == &targets_.back()) break;
    at = splitter_.skip_separator(at);
    if (at == nullptr) return nullptr;
  }
  if (*at == '\n') return at + 1;
  at = splitter_.skip_blanks(*at == layout_.separator ? at + 1 : at);
  return is_line_end(*at) ? skip_line_end(at) : nullptr;
}

const char* TextParser::parse_plain_number(const char* at, const Target& target) {
  at = splitter_.skip_blanks(at);
  const bool quoted = *at == '"';
  const char* start = quoted ? at + 1 : at;
  if (target.is_real) {
    if (layout_.decimal_mark == layout_.separator && !quoted) return nullptr;
    double value = 0;
    at = parse_plain_real(start, text_.end(), layout_.decimal_mark, value);
    target.numbers->reals.push_back(value);
  } else {
    std::int64_t value = 0;
    at = parse_plain_integer(start, value);
    const Selection& selection = request_.selection;
    if (selection.type == NumberType::residue) value = residue_of(value, selection.modulus);
    target.numbers->integers.push_back(value);
  }
  if (at == nullptr || (quoted && *at != '"')) return nullptr;
  if (target.texts != nullptr) store_text({{start, at}, false}, target);
  return quoted ? at + 1 : at;
}

const char* TextParser::parse_plain_text(const char* at, const Target& target) {
  Field field;
  at = splitter_.read_field(at, field);
  const bool may_be_empty_row = field.text.empty() && (target.is_key || request_.selection.numbers.empty());
  if (at == nullptr || may_be_empty_row) return nullptr;
  if (field.quoted && std::ranges::any_of(field.text, is_line_end)) return nullptr;
  if (target.texts != nullptr) store_text(field, target);
  return at;
}

/// Numbers get decimal points, so that a table written from these texts has one kind of mark.
void TextParser::store_text(const Field& field, const Target& target) {
  TextColumn& texts = *target.texts;
  const std::size_t comma = target.has_decimal_commas ? field.text.find(',') : std::string_view::npos;
  if (comma != std::string_view::npos && read_cell(field.text, ',').is_number()) {
    storage_ = field.text;
    storage_[comma] = '.';
    texts.push_back(storage_);
  } else {
    texts.push_back(field.unescaped(storage_));
  }
}

/// Returns null if the text ends too soon to judge the record.
[[gnu::noinline]] const char* TextParser::parse_record(const char* at) {
  splitter_.read_record(at, record_);
  if (record_.next == nullptr) {
    if (ends_input_)
      report_.faults = {{line(), "a quote is never closed; close it, or double it inside quotes"}};
    return nullptr;
  }
  const std::size_t width = targets_.size();
  if (layout_.may_omit_last_key && record_.filled_width() == 1 && record_.fields.size() < width)
    record_.fields.resize(width);
  // In a table of one column, a blank line is how a spreadsheet saves an empty cell.
  if (record_.is_comment || (record_.is_blank() && width != 1)) {
    report_.comments += record_.is_comment ? 1 : 0;
    pass_over_lines(1);
  } else if (record_.is_empty()) {
    return parse_empty_rows();
  } else if (record_.fields.size() < width || record_.filled_width() > width) {
    const std::size_t found = record_.fields.size() < width ? record_.fields.size() : record_.filled_width();
    report_.faults = {
        {line(), fmt::format("this row has {} field{}, but the table has {} columns; correct the "
                             "row, or set --separator",
                             found, found == 1 ? "" : "s", width)}};
  } else {
    parse_fields();
  }
  return record_.next;
}

/// A run of empty rows is nothing at the end of the input, and missing values elsewhere.
const char* TextParser::parse_empty_rows() {
  const bool one_column = targets_.size() == 1;
  std::size_t lines = 0;
  std::int64_t rows = 0;
  const char* at = nullptr;
  do {
    ++lines;
    rows += !record_.is_comment && (one_column || !record_.is_blank()) ? 1 : 0;
    at = record_.next;
    if (at == text_.end()) break;
    splitter_.read_record(at, record_);
  } while (record_.next != nullptr && record_.is_empty());

  if (at == text_.end()) {
    if (!ends_input_) return nullptr;
  } else if (request_.skip_missing) {
    report_.skipped_rows += rows;
  } else {
    report_.faults = {{line(), "this row is empty; fill it in, or drop such rows with --missing skip"}};
  }
  pass_over_lines(lines);
  return at;
}

void TextParser::parse_fields() {
  const auto is_missing = [&](std::size_t column) {
    const std::string_view text = record_.fields[column].text;
    if (targets_[column].numbers == nullptr) return targets_[column].is_key && text.empty();
    return read_cell(text, layout_.decimal_mark).kind == Cell::Kind::missing;
  };
  for (std::size_t column = 0; request_.skip_missing && column < targets_.size(); ++column) {
    if (!is_missing(column) || (request_.selection.keeps_gaps && targets_[column].numbers != nullptr))
      continue;
    ++report_.skipped_rows;
    pass_over_lines(record_.lines);
    return;
  }
  for (std::size_t column = 0; column < targets_.size(); ++column) {
    const Target& target = targets_[column];
    if (target.numbers != nullptr ? !store_number(column) : is_missing(column)) {
      report_.faults = {unusable(column)};
      return;
    }
    if (target.texts != nullptr) store_text(record_.fields[column], target);
  }
  ++batch_.rows;
  pass_over_lines(record_.lines - 1);
}

bool TextParser::store_number(std::size_t column) {
  Target& target = targets_[column];
  const std::string_view text = record_.fields[column].text;
  if (const auto value = layout_.complex ? read_complex(text, layout_.decimal_mark) : std::nullopt) {
    target.numbers->imaginaries.resize(batch_.rows, 0);
    target.numbers->imaginaries.push_back(value->imag());
    target.numbers->reals.push_back(value->real());
    return true;
  }
  Cell cell = read_cell(text, layout_.decimal_mark);
  const bool is_gap = cell.kind == Cell::Kind::missing && request_.skip_missing;
  if (is_gap || (layout_.literals && (cell.kind == Cell::Kind::wide_integer || is_fraction(text)))) {
    target.numbers->literals.push_back(literal_of(batch_.rows, is_gap ? "" : text, cell));
    cell = {Cell::Kind::integer, 0, 0, {}};
  }
  const bool may_turn = request_.selection.type == NumberType::as_written;
  if (!target.is_real && (!may_turn || cell.kind == Cell::Kind::integer)) {
    const std::optional<std::int64_t> value = whole_value(cell, request_.selection);
    if (value) target.numbers->integers.push_back(*value);
    return value.has_value();
  }
  if (!cell.is_number() || (std::isinf(cell.real) && cell.kind != Cell::Kind::real)) return false;
  if (!std::exchange(target.is_real, true)) {
    ChunkReport::Turn& turn = report_.turns.emplace_back();
    turn.slot = target.numbers - batch_.numbers.data();
    turn.row = batch_.rows;
    if (cell.kind == Cell::Kind::wide_integer) turn.faults = {unusable(column)};
  }
  target.numbers->reals.push_back(cell.real);
  return true;
}

void TextParser::pass_over_lines(std::size_t count) {
  batch_.extra_lines.insert(batch_.extra_lines.end(), count, batch_.rows);
}

std::int64_t TextParser::line() const {
  return static_cast<std::int64_t>(batch_.rows + batch_.extra_lines.size());
}

Fault TextParser::unusable(std::size_t column) const {
  return {line(), describe_unusable(record_.fields[column].text, layout_.schema.label(column),
                                    layout_.decimal_mark, request_.selection.type)};
}

}  // namespace rankwise
