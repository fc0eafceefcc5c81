// The symbolic analysis of a QR where there is no SuiteSparse. It keeps the order of the columns.
#include <set>

#include "sparse/supernodes.hpp"

namespace rankwise::sparse {

Supernodes find_supernodes(const Pattern& pattern, Factor /*factor*/, double /*dissect_above*/) {
  std::vector<std::set<Index>> rows_of_r(pattern.columns);
  for (std::int64_t row = 0; row < pattern.rows(); ++row) {
    const std::span<const Index> columns = pattern.row(row);
    if (!columns.empty()) rows_of_r[std::ranges::min(columns)].insert(columns.begin(), columns.end());
  }
  Supernodes supernodes{{}, {}, {pattern.columns}};
  std::set<Index> rest;  // of the row before, right of its diagonal
  for (Index j = 0; j < pattern.columns; ++j) {
    std::set<Index> row = std::move(rows_of_r[j]);
    row.insert(j);
    if (row != rest) {
      supernodes.first_columns.push_back(j);
      supernodes.rows.indices.insert(supernodes.rows.indices.end(), row.begin(), row.end());
      supernodes.rows.end_row();
    }
    supernodes.order.push_back(j);
    row.erase(j);
    rest = std::move(row);
    if (!rest.empty()) rows_of_r[*rest.begin()].insert(rest.begin(), rest.end());
  }
  supernodes.first_columns.push_back(static_cast<Index>(pattern.columns));
  return supernodes;
}

}  // namespace rankwise::sparse
