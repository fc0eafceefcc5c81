// The first lines of a text table, from which its separator, decimal mark and header are worked out.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "io/table/cell.hpp"
#include "io/table/records.hpp"

namespace rankwise {

struct SampleRow : Record {
  const char* start = nullptr;
  std::int64_t line = 0;          ///< counted from 0 in the sample
  std::vector<Cell::Kind> kinds;  ///< of the fields, whichever decimal mark they use

  bool is_number(std::size_t column) const;
  bool is_text(std::size_t column) const;
  bool has_number() const;
  /// Whether it has a number and no text.
  bool is_numeric() const;
};

/// Up to `count` records of sealed `text`, less comments and empty rows.
std::vector<SampleRow> split_sample(std::string_view text, char separator, std::size_t count,
                                    const TableOptions& options);

/// A tab, a semicolon, a comma, ' ' or `no_separator`.
char guess_separator(std::string_view text, const TableOptions& options);

/// The same for a table with `TableOptions::key_names`.
char guess_key_separator(std::string_view text, const TableOptions& options);

}  // namespace rankwise
