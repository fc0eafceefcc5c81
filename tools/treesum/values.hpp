#pragma once

#include "io/table/schema.hpp"
#include "treesum/tree.hpp"

namespace rankwise::treesum {

/// One rank's values, each bound for a position in the preorder. They are all integers or all reals, on every
/// rank.
struct Values {
  bool is_real = false;
  LargeArray<std::int64_t> positions;
  LargeArray<std::int64_t> bits;  ///< of an int64 or a double
};

// Both are collective, and throw `bad_input` on all ranks.

/// The tree's own values, which it gives up, or else 1 for each node.
Values take_own_values(const Communicator& comm, Tree& tree);

/// Reads rows of id and value.
Values read_values(const Communicator& comm, Job& job, const Tree& tree, const std::string& path,
                   const TableOptions& options, std::span<const std::string> column);

}  // namespace rankwise::treesum
