// An Euler tour enters each node, tours its children in turn, and leaves it (Tarjan and Vishkin, "An
// efficient parallel biconnectivity algorithm", 1985). Counting the entries before each step gives a
// preorder, in which a subtree runs from its node's entry to its exit.
#pragma once

#include <optional>

#include "io/large_array.hpp"
#include "treesum/remote.hpp"

namespace rankwise::treesum {

/// Collective. Each node's subtree in a preorder of the forest, or an empty range if it reaches no root. The
/// order of siblings depends on the rank count.
LargeArray<Range> find_subtrees(const Communicator& comm, const LargeArray<Handle>& parents);

/// Collective. For each node, whether it is on a cycle. `count` is the number of all nodes.
std::vector<bool> find_cycles(const Communicator& comm, LargeArray<Handle> parents, std::int64_t count);

}  // namespace rankwise::treesum
