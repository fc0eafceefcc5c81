// A table's decimal mark, which is judged from the columns that are read as numbers and from no others.
#pragma once

#include <optional>
#include <span>

#include "io/table/header.hpp"

namespace rankwise {

/// How one mark is used in the sample of a column.
struct MarkUse {
  bool is_decimal = false;
  std::optional<Ambiguity> doubt;  ///< the first number, such as 1,234, in which it may group thousands
};

struct ColumnMarks {
  MarkUse point;
  MarkUse comma;
};

ColumnMarks find_marks(std::span<const SampleRow> data, std::size_t column, char separator);

/// Throws `Ambiguity`.
char choose_decimal_mark(std::span<const ColumnMarks> columns, char separator);

}  // namespace rankwise
