#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <tuple>
#include <vector>

#include "rankwise/partition.hpp"

namespace rankwise::sparse {

using Index = std::int32_t;

/// Where a sparse matrix has entries, in compressed rows.
struct Pattern {
  std::int64_t columns = 0;
  std::vector<std::int64_t> starts{0};
  std::vector<Index> indices{};

  std::int64_t rows() const { return std::ssize(starts) - 1; }
  std::int64_t entries() const { return std::ssize(indices); }
  std::span<const Index> row(std::int64_t index) const {
    return {indices.data() + starts[index], indices.data() + starts[index + 1]};
  }

  /// Makes a row of the indices added since the last.
  void end_row() { starts.push_back(entries()); }

  auto fields() { return std::tie(columns, starts, indices); }
};

/// Row g lists, in ascending order, the items from 0 up to `items` for which `group_of` gives g.
template <class GroupOf>
Pattern group_items(std::int64_t groups, std::int64_t items, GroupOf group_of) {
  Pattern members{items, std::vector<std::int64_t>(groups + 2), std::vector<Index>(items)};
  for (Index item = 0; item < items; ++item) ++members.starts[group_of(item) + 2];
  std::partial_sum(members.starts.begin(), members.starts.end(), members.starts.begin());
  for (Index item = 0; item < items; ++item) members.indices[members.starts[group_of(item) + 1]++] = item;
  members.starts.pop_back();
  return members;
}

inline std::vector<Index> inverse_permutation(std::span<const Index> order) {
  std::vector<Index> places(order.size());
  for (Index place = 0; place < std::ssize(order); ++place) places[order[place]] = place;
  return places;
}

}  // namespace rankwise::sparse
