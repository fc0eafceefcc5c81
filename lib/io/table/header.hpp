#pragma once

#include <optional>
#include <span>
#include <string>

#include "io/table/sample.hpp"

namespace rankwise {

/// The top of a table: any titles, then perhaps a header, then the data. Rows are indices into the sample.
struct TableTop {
  std::size_t titles = 0;
  std::optional<std::size_t> header;
  bool header_omits_index = false;  ///< as R's write.table leaves it

  std::size_t first_data_row() const { return header ? *header + 1 : titles; }
};

/// A sample that can be read in two ways.
struct Ambiguity {
  std::int64_t line;
  std::string cause;
};

/// `rows` is not empty, and `has_header` is what the user said. Throws `Ambiguity`.
TableTop find_top(std::span<const SampleRow> rows, char separator, std::optional<bool> has_header);

/// The same for a table with `TableOptions::key_names`.
TableTop find_keyed_top(std::span<const SampleRow> rows, const TableOptions& options);

}  // namespace rankwise
