// Text cut into records and fields: RFC 4180 with any separator, any line ends, and blanks around fields.
//
// The text must end with a line end and be followed by `text_padding` readable bytes. Then only quoted fields
// need to watch for its end.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rankwise {

constexpr std::size_t text_padding = 16;

/// The separator of a table with one column.
constexpr char no_separator = '\n';

struct Field {
  std::string_view text;  ///< without its quotes; a quote inside them is still doubled
  bool quoted = false;

  /// The field as its writer meant it. The result may point into `storage`.
  std::string_view unescaped(std::string& storage) const;
};

struct Record {
  std::vector<Field> fields;
  const char* next =
      nullptr;  ///< where the following record starts; null if a quote is still open at the end
  std::size_t lines = 1;
  bool is_comment = false;

  /// The number of fields, less the empty ones at the end.
  std::size_t filled_width() const;
  /// Whether it holds no cell. A lone "" is how pandas writes a missing value in a table of one column.
  bool is_empty() const { return filled_width() == 0 && !(fields.size() == 1 && fields[0].quoted); }
  /// Whether the line holds nothing at all, not even separators.
  bool is_blank() const { return fields.size() == 1 && fields[0].text.empty() && !fields[0].quoted; }
};

/// Such as #DIV/0! or #NAME?.
bool is_spreadsheet_error(std::string_view text);

inline bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

/// Steps over LF, CR, CRLF or the CRCRLF that Python's csv module can leave on Windows.
inline const char* skip_line_end(const char* at) {
  if (at[0] == '\n') return at + 1;
  if (at[1] == '\n') return at + 2;
  return at + (at[1] == '\r' && at[2] == '\n' ? 3 : 1);
}

const char* next_line(const char* at);

class Splitter {
 public:
  /// A `separator` of ' ' stands for any run of spaces and tabs.
  Splitter(char separator, const char* text_end)
      : separator_(separator), tab_(separator == '\t' ? ' ' : '\t'), end_(text_end) {}

  const char* skip_blanks(const char* at) const {
    while (*at == ' ' || *at == tab_) ++at;
    return at;
  }

  /// Steps from the end of a field's text to the next field. Null if the line ends or other text comes first.
  const char* skip_separator(const char* at) const {
    if (*at == separator_ && separator_ != ' ') return separator_ == no_separator ? nullptr : at + 1;
    const char* next = skip_blanks(at);
    if (is_line_end(*next)) return nullptr;
    if (separator_ == ' ') return next != at ? next : nullptr;
    return *next == separator_ ? next + 1 : nullptr;
  }

  /// Reads the field at `at`, and returns the end of its text, or null if its quote is never closed.
  const char* read_field(const char* at, Field& field) const {
    at = skip_blanks(at);
    return *at == '"' ? read_quoted(at, field) : read_unquoted(at, field);
  }

  void read_record(const char* at, Record& record) const;

 private:
  bool ends_field(char letter) const {
    return letter == separator_ || is_line_end(letter) || (letter == '\t' && separator_ == ' ');
  }

  const char* read_unquoted(const char* start, Field& field) const {
    const char* stop = start;
    while (!ends_field(*stop)) ++stop;
    const char* last = stop;
    while (last > start && (last[-1] == ' ' || last[-1] == tab_)) --last;
    field = {{start, last}, false};
    return stop;
  }

  const char* read_quoted(const char* start, Field& field) const;
  bool starts_comment(const char* at) const;

  char separator_;
  char tab_;  ///< a blank, unless tabs separate
  const char* end_;
};

/// Makes the `size` bytes at `text` fit for a `Splitter`, and returns their new end: an unfinished last line
/// is dropped or, if the input ends there, finished. It needs `text_padding` + 1 more bytes of room.
const char* seal_text(char* text, std::size_t size, bool at_end_of_input);

}  // namespace rankwise
