#pragma once

#include <algorithm>

#include "rankwise/error.hpp"
#include "sparse/pattern.hpp"

namespace rankwise::sparse {

struct Assembly {
  Pattern pattern;           ///< with ascending indices in each row
  std::vector<Index> slots;  ///< for each item, its entry of the pattern; items in one place share it
};

/// The pattern of some `rows`, from items that have a `row` and a `column`.
template <class Item>
Assembly assemble(Range rows, std::int64_t columns, const std::vector<Item>& items) {
  if (items.size() > INT32_MAX)
    throw bad_input("a rank has over 2^31 of the matrix's entries; use more ranks");
  Pattern by_row =
      group_items(rows.size(), std::ssize(items), [&](Index item) { return items[item].row - rows.begin; });
  Assembly assembly{{columns}, std::vector<Index>(items.size())};
  Pattern& pattern = assembly.pattern;
  pattern.indices.reserve(items.size());
  for (std::int64_t row = 0; row < rows.size(); ++row) {
    const std::span members(by_row.indices.data() + by_row.starts[row], by_row.row(row).size());
    std::ranges::sort(members, {}, [&](Index item) { return items[item].column; });
    for (const Index item : members) {
      if (item == members.front() || items[item].column != pattern.indices.back())
        pattern.indices.push_back(items[item].column);
      assembly.slots[item] = static_cast<Index>(pattern.entries() - 1);
    }
    pattern.end_row();
  }
  return assembly;
}

}  // namespace rankwise::sparse
