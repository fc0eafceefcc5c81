#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/table/decimal_mark.hpp"
#include "io/table/schema.hpp"

namespace rankwise {

/// How a text table is written.
struct TextLayout {
  Schema schema;
  char separator = ',';
  std::vector<ColumnMarks> marks;
  char decimal_mark = '.';  ///< settled when the columns are selected
  bool literals = false;
  bool complex = false;
  bool may_omit_last_key = false;
  std::int64_t sample_line = 1;
  std::int64_t data_offset = 0;
  std::int64_t data_line = 1;
  std::size_t titles = 0;  ///< lines above the table that are neither comments nor empty
};

/// Works out the layout from the first bytes of the input called `name`, or throws `bad_input`. Unless
/// `must_decide`, it returns nothing if they hold too few rows to go by.
std::optional<TextLayout> find_layout(const std::string& name, std::string head, bool is_whole_input,
                                      bool must_decide, const TableOptions& options);

/// The mark of these columns. Throws `bad_input` if it may as well group thousands.
char guess_decimal_mark(const TextLayout& layout, std::span<const std::size_t> columns);

/// Throws `bad_input` if the first bytes show UTF-16, or no text at all.
void refuse_other_encodings(const std::string& name, std::string_view head);

}  // namespace rankwise
