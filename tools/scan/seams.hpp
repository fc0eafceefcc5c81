// What a rank needs from the row just before its own: whether a key has changed, and the values that an
// exclusive scan moves down.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/table/batch.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise::scan {

/// One row, or none.
struct EdgeRow {
  bool exists = false;
  std::string key;
  std::vector<NumberColumn> cells;

  auto fields() { return std::tie(exists, key, cells); }
};

/// The keys of a rank's rows in the order of the scan. There are none without a column.
struct Keys {
  const TextColumn* column = nullptr;
  bool reversed = false;

  std::size_t size() const { return column != nullptr ? column->size() : 0; }
  std::string_view operator[](std::size_t row) const { return (*column)[reversed ? size() - 1 - row : row]; }
};

/// Collective. Returns the row before this rank's first. `last` is the last row of all rounds so far.
EdgeRow exchange_edges(const Communicator& comm, std::span<const NumberColumn> columns, Keys keys,
                       EdgeRow& last);

/// The rows whose key differs from the one before.
std::vector<std::int64_t> find_restarts(Keys keys, const EdgeRow& before);

/// Moves a column's values down one row, so that its inclusive scan is the exclusive one. A last value that
/// no row shows can then not overflow. Rows that start afresh get the identity, of whichever type they have.
void shift_down(NumberColumn& column, const NumberColumn* before, std::span<const std::int64_t> restarts,
                std::int64_t integer_identity, double real_identity);

}  // namespace rankwise::scan
