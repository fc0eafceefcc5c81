#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/table/layout.hpp"
#include "io/table/records.hpp"
#include "io/table/source.hpp"

namespace rankwise {

/// Turns one rank's text into a batch. Each row is tried on a fast path for plain numbers. Any other is split
/// into fields first and judged cell by cell.
class TextParser {
 public:
  /// `text` is sealed, and starts with a record.
  TextParser(const TextLayout& layout, const ChunkRequest& request, std::string_view text, bool ends_input,
             Batch& batch, ChunkReport& report);

  /// Parses the records that start before `limit`, and returns where it stopped.
  const char* parse(const char* limit);

 private:
  /// Where a field of each row goes.
  struct Target {
    NumberColumn* numbers = nullptr;
    TextColumn* texts = nullptr;
    bool is_real = false;
    bool is_key = false;
    bool has_decimal_commas = false;
  };

  const char* parse_plain_column(const char* at, const char* limit);
  const char* parse_plain_row(const char* at);
  const char* parse_plain_number(const char* at, const Target& target);
  const char* parse_plain_text(const char* at, const Target& target);
  void store_text(const Field& field, const Target& target);

  const char* parse_record(const char* at);
  const char* parse_empty_rows();
  void parse_fields();
  bool store_number(std::size_t column);
  void pass_over_lines(std::size_t count);
  std::int64_t line() const;
  Fault unusable(std::size_t column) const;

  const TextLayout& layout_;
  const ChunkRequest& request_;
  std::string_view text_;
  bool ends_input_;
  Batch& batch_;
  ChunkReport& report_;
  Splitter splitter_;

  std::vector<Target> targets_;
  Record record_;
  std::string storage_;
};

}  // namespace rankwise
