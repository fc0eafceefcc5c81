#include "io/table/records.hpp"

#include <algorithm>
#include <array>

namespace rankwise {
namespace {

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  for (const char* at = text.data(); at < text.data() + text.size();) {
    count += is_line_end(*at) ? 1 : 0;
    at = is_line_end(*at) ? skip_line_end(at) : at + 1;
  }
  return count;
}

}  // namespace

bool is_spreadsheet_error(std::string_view text) {
  if (!text.starts_with('#')) return false;
  if (text == "#N/A") return true;
  const std::size_t last = text.find_first_not_of("#/0ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return last > 1 && last == text.size() - 1 && (text[last] == '!' || text[last] == '?');
}

std::string_view Field::unescaped(std::string& storage) const {
  if (!quoted || text.find('"') == std::string_view::npos) return text;
  storage.clear();
  for (std::size_t i = 0; i < text.size(); i += text[i] == '"' ? 2 : 1) storage += text[i];
  return storage;
}

std::size_t Record::filled_width() const {
  std::size_t width = fields.size();
  while (width > 0 && fields[width - 1].text.empty()) --width;
  return width;
}

const char* next_line(const char* at) {
  while (!is_line_end(*at)) ++at;
  return skip_line_end(at);
}

const char* Splitter::read_quoted(const char* start, Field& field) const {
  const char* quote = std::find(start + 1, end_, '"');
  while (quote != end_ && quote[1] == '"') quote = std::find(quote + 2, end_, '"');
  if (quote == end_) return nullptr;
  const char* after = separator_ == ' ' ? quote + 1 : skip_blanks(quote + 1);
  if (!ends_field(*after)) return read_unquoted(start, field);  // such as: "Big" Joe
  field = {{start + 1, quote}, true};
  return after;
}

/// A row may start with # too, as in "#ff0000,3" or a spreadsheet's "#####,3", and must not vanish.
bool Splitter::starts_comment(const char* at) const {
  if (*at != '#') return false;
  Field first;
  const char* stop = read_unquoted(at, first);
  const bool is_narrow_cell =
      first.text.size() > 2 && first.text.find_first_not_of('#') == std::string_view::npos;
  if (at[1] == ' ' || (at[1] == '#' && !is_narrow_cell)) return true;
  return !is_spreadsheet_error(first.text) && (separator_ == ' ' || is_line_end(*stop));
}

void Splitter::read_record(const char* at, Record& record) const {
  record.fields.clear();
  record.lines = 1;
  record.next = nullptr;
  record.is_comment = starts_comment(skip_blanks(at));
  for (const char* start = at; !record.is_comment && start != nullptr; start = skip_separator(at)) {
    Field& field = record.fields.emplace_back();
    at = read_field(start, field);
    if (at == nullptr) return;
    if (field.quoted) record.lines += count_line_ends(field.text);
  }
  record.next = next_line(at);
}

const char* seal_text(char* text, std::size_t size, bool at_end_of_input) {
  if (at_end_of_input) {
    if (size > 0 && !is_line_end(text[size - 1])) text[size++] = '\n';
  } else {
    for (int i = 0; i < 2 && size > 0 && text[size - 1] == '\r'; ++i) --size;  // an LF may follow
    while (size > 0 && !is_line_end(text[size - 1])) --size;
  }
  std::fill_n(text + size, text_padding, '\0');
  return text + size;
}

}  // namespace rankwise
