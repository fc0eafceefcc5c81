#include "align/input/record_parser.hpp"

#include <fmt/core.h>

#include <array>
#include <cctype>
#include <utility>

#include "rankwise/error.hpp"

namespace rankwise::align {
namespace {

constexpr int end_of_text = TextCursor::end_of_text;
constexpr ByteSet blanks = ByteSet::of(" \t");
constexpr ByteSet digits = ByteSet::of("0123456789");
constexpr ByteSet name_bytes = ByteSet::where([](int byte) { return byte > ' '; });
constexpr ByteSet quality_bytes = ByteSet::where([](int byte) { return byte >= '!' && byte <= '~'; });

struct SyntaxError : std::runtime_error {
  SyntaxError(std::int64_t at_line, const std::string& problem)
      : std::runtime_error(problem), line(at_line) {}
  std::int64_t line;
};

std::string show(int byte) {
  return quality_bytes.contains(byte) ? fmt::format("'{:c}'", byte) : fmt::format("the byte 0x{:02X}", byte);
}

std::string explain_in_sequence(int byte) {
  if (byte == '-' || byte == '.') return show(byte) + " marks a gap in an alignment; remove the gaps";
  if (byte == '>') return "'>' is not a letter; a FASTA header must start its line, in a FASTA file";
  return show(byte) + " is not a letter of a sequence; remove it";
}

std::string explain_at_start(int byte) {
  if (byte == 0xFF || byte == 0xFE) return "the file seems to be UTF-16; save it as UTF-8 or ASCII";
  return fmt::format("found {} in place of a header; FASTA starts with '>NAME', and FASTQ with '@NAME'",
                     show(byte));
}

/// Whether the last four lines of a quality, which start at these offsets, are really the next record. The
/// lines of a wrapped quality have one width.
bool ends_in_a_record(std::string_view text, std::array<std::size_t, 4> starts) {
  const auto [header, letters, plus, quality] = starts;
  const bool same_width = letters - header == plus - letters && plus - letters == quality - plus;
  return !same_width && text[header] == '@' && text[plus] == '+' && plus - letters == text.size() - quality;
}

/// For letters and '*'. Without branches, so that the loop is vectorised.
void make_upper_case(std::span<char> letters) {
  for (char& letter : letters) letter = static_cast<char>(letter - (letter >= 'a' ? 'a' - 'A' : 0));
}

}  // namespace

void RecordParser::restrict_letters(const Alphabet& alphabet) {
  alphabet_ = alphabet;
  allowed_ = {};
  for (const char letter : alphabet.letters) allow(letter);
}

Fault RecordParser::parse(std::int64_t end_offset, Records& records) {
  std::string& text = records.text;
  const auto fault = [&](std::int64_t line, std::string problem) {
    return Fault{{records.size() + 1, line},
                 text.substr(entry_.name, entry_.letters - entry_.name),
                 std::move(problem)};
  };
  entry_ = {};
  cursor_.restart_line_count();
  try {
    if (marker_ == 0) {
      read_preamble();
      end_offset = std::max(end_offset, cursor_.offset() + 1);
    }
    while (cursor_.offset() < end_offset && cursor_.peek() != end_of_text) {
      entry_ = {text.size(), text.size(), 0, 0, {records.size() + 1, cursor_.lines_passed() + 1}};
      read_record(text);
      records.entries.push_back(entry_);
    }
    at_end_ = cursor_.peek() == end_of_text;
    return {};
  } catch (const SyntaxError& error) {
    return fault(error.line, error.what());
  } catch (const Error& unreadable) {
    return fault(cursor_.lines_passed() + 1, unreadable.what());
  }
}

void RecordParser::read_preamble() {
  cursor_.skip_byte_order_mark();
  for (skip_blank_lines(); cursor_.peek() == ';'; skip_blank_lines()) cursor_.skip_line();
  const int first = cursor_.peek();
  if (first != '>' && first != '@' && first != end_of_text) fail(explain_at_start(first));
  marker_ = first == '@' ? '@' : '>';
}

void RecordParser::read_record(std::string& text) {
  read_name(text);
  const bool is_fastq = marker_ == '@';
  for (int first = cursor_.peek(); first != marker_ && first != end_of_text; first = cursor_.peek()) {
    if (is_fastq && first == '+') break;
    if (first != 0xEF) {
      read_sequence_line(text);
    } else if (!cursor_.skip_byte_order_mark()) {
      fail(explain_in_sequence(first));
    }
  }
  entry_.quality = text.size();
  make_upper_case(std::span(text).subspan(entry_.letters));
  if (is_fastq) read_quality(text);
  entry_.end = text.size();
}

void RecordParser::read_name(std::string& text) {
  if (!cursor_.accept(marker_)) {
    fail(
        fmt::format("found {} in place of '{}NAME'; check the record before", show(cursor_.peek()), marker_));
  }
  if (blanks.contains(cursor_.peek())) cursor_.skip(blanks);
  append_run(name_bytes, text, entry_.name);
  if (text.size() == entry_.name) text += '*';
  entry_.letters = text.size();
  cursor_.skip_line();
}

/// Blanks are skipped, and so are the position numbers that stand apart from the letters in GenBank's layout.
void RecordParser::read_sequence_line(std::string& text) {
  const std::size_t line_start = text.size();
  const std::int64_t line = cursor_.lines_passed() + 1;
  bool numbered = false;
  while (true) {
    const std::size_t word_start = text.size();
    append_run(allowed_, text, entry_.letters);
    if (cursor_.accept_line_end()) break;
    const int next = cursor_.peek();
    if (std::isalpha(next) != 0 || next == '*') {
      meet_letter(static_cast<char>(std::toupper(next)));
    } else if (next == ';' && marker_ == '>' && text.size() == line_start) {
      return cursor_.skip_line();
    } else if (blanks.contains(next)) {
      cursor_.skip(blanks);
    } else if (digits.contains(next) && text.size() == word_start) {
      cursor_.skip(digits);
      numbered = true;
      if (std::isalpha(cursor_.peek()) != 0) fail(explain_in_sequence(next));
    } else {
      fail(explain_in_sequence(next));
    }
  }
  if (numbered && text.size() == line_start)
    throw SyntaxError(line, "this line has numbers but no letters; remove it");
}

/// Qualities may be wrapped and may start with '@' or '+', so only their count says where they end.
void RecordParser::read_quality(std::string& text) {
  if (cursor_.peek() != '+') fail("the '+' line and the qualities are missing; the file may be truncated");
  cursor_.skip_line();
  const std::int64_t first_line = cursor_.lines_passed() + 1;
  const std::size_t letters = entry_.quality - entry_.letters;
  int lines = 0;
  bool line_ended = true;
  std::array<std::size_t, 4> starts{};
  for (; line_ended && text.size() - entry_.quality < letters && cursor_.peek() != end_of_text; ++lines) {
    starts = {starts[1], starts[2], starts[3], text.size()};
    append_run(quality_bytes, text, entry_.quality);

    if (blanks.contains(cursor_.peek())) cursor_.skip(blanks);
    line_ended = cursor_.accept_line_end();
  }
  if (!line_ended && lines == 1)
    fail("qualities must be characters from ! to ~, with no blanks between them");
  skip_blank_lines();
  cursor_.skip_byte_order_mark();
  // A quality line that is too short swallows the next header, and may reach the right count with it.
  const bool out_of_step = (lines != 1 && cursor_.peek() != '@' && cursor_.peek() != end_of_text) ||
                           (lines > 4 && ends_in_a_record(text, starts));
  if (!line_ended || out_of_step || text.size() - entry_.quality != letters) {
    throw SyntaxError(first_line,
                      fmt::format("the quality's length differs from the sequence's, which is {}; "
                                  "repair or remove the record",
                                  letters));
  }
}

void RecordParser::append_run(const ByteSet& set, std::string& text, std::size_t field_start) {
  cursor_.take(set, [&](std::string_view run) {
    if (std::cmp_greater(text.size() - field_start + run.size(), max_length_)) {
      fail(fmt::format("longer than the limit of {} letters; split it", max_length_));
    }
    text += run;
  });
}

void RecordParser::meet_letter(char letter) {
  if (alphabet_) fail(alphabet_->refuse(letter));
  first_uses_.push_back({letter, cursor_.lines_passed() + 1});
  allow(letter);
}

void RecordParser::allow(char letter) {
  allowed_.insert(letter);
  allowed_.insert(std::tolower(letter));
}

void RecordParser::skip_blank_lines() {
  do {
    if (blanks.contains(cursor_.peek())) cursor_.skip(blanks);
  } while (cursor_.peek() != end_of_text && cursor_.accept_line_end());
}

void RecordParser::fail(const std::string& problem) const {
  throw SyntaxError(cursor_.lines_passed() + 1, problem);
}

std::int64_t guess_record_start(TextCursor cursor, char marker, std::int64_t end_offset) {
  cursor.skip_line();
  while (cursor.offset() < end_offset && cursor.peek() != end_of_text) {
    const std::int64_t line_start = cursor.offset();
    const bool marked = cursor.peek() == marker;
    cursor.skip_line();
    if (marked && (marker == '>' || cursor.peek() != '@')) return line_start;
  }
  return end_offset;
}

}  // namespace rankwise::align
