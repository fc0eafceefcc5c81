// FASTA and FASTQ syntax, for one rank.
#pragma once

#include <optional>
#include <string>

#include "align/core/scoring.hpp"
#include "align/input/records.hpp"
#include "align/input/text_cursor.hpp"

namespace rankwise::align {

/// The letters that a file may hold.
struct Alphabet {
  std::string letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ*";
  std::string objection{};  ///< to any other: completes "the letter U ..."

  std::string refuse(char letter) const { return std::string("the letter ") + letter + " " + objection; }
};

struct Fault {
  Place place;  ///< the record's number, and the very line
  std::string name;
  std::string problem;  ///< empty if there is no fault

  auto fields() { return std::tie(place, name, problem); }
};

struct FirstUse {
  char letter = 0;
  std::int64_t line = 0;
};

class RecordParser {
 public:
  /// `marker` starts each header: '>' or '@'. If it is 0 the cursor is at the start of a file, which decides.
  RecordParser(TextCursor cursor, char marker, std::int64_t max_length = max_sequence_length)
      : cursor_(std::move(cursor)), marker_(marker), max_length_(max_length) {}

  /// Until this is called every letter is allowed, and `first_uses` lists those that were met.
  void restrict_letters(const Alphabet& alphabet);

  /// Appends the records that start before `end_offset`, up to the first fault. At the start of a file it
  /// appends one at least. Places count from where this call starts.
  Fault parse(std::int64_t end_offset, Records& records);

  const TextCursor& cursor() const { return cursor_; }
  bool at_end() const { return at_end_; }
  char marker() const { return marker_; }
  const std::vector<FirstUse>& first_uses() const { return first_uses_; }

 private:
  void read_preamble();
  void read_record(std::string& text);
  void read_name(std::string& text);
  void read_sequence_line(std::string& text);
  void read_quality(std::string& text);
  void append_run(const ByteSet& set, std::string& text, std::size_t field_start);
  void meet_letter(char letter);
  void allow(char letter);
  void skip_blank_lines();
  [[noreturn]] void fail(const std::string& problem) const;

  TextCursor cursor_;
  char marker_;
  std::int64_t max_length_;
  std::optional<Alphabet> alphabet_;
  ByteSet allowed_;
  std::vector<FirstUse> first_uses_;
  Records::Entry entry_;  ///< of the record being read
  bool at_end_ = false;
};

/// The offset of the first line after the cursor's that looks like a header, or `end_offset` if none starts
/// before that. For FASTQ this is a guess, as a line of qualities may start with '@' too.
std::int64_t guess_record_start(TextCursor cursor, char marker, std::int64_t end_offset);

}  // namespace rankwise::align
