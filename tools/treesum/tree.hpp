#pragma once

#include <optional>

#include "io/large_array.hpp"
#include "io/shared_input.hpp"
#include "rankwise/partition.hpp"
#include "treesum/directory.hpp"

namespace rankwise::treesum {

/// One rank's nodes of a forest. The directory refers to the rows, so a tree does not move.
struct Tree {
  explicit Tree(Schema schema) : nodes(std::move(schema)) {}

  Rows nodes;  ///< with one column of numbers, if the input has values
  bool has_values = false;
  /// Each node's subtree, as positions in a preorder of the whole forest. The node itself comes first.
  LargeArray<Range> subtrees;
  std::optional<Directory> directory;
};

/// Whether an input with these first bytes is Newick. Throws `bad_input` for NEXUS.
bool is_newick(const std::string& name, std::string_view head);

// Both are collective, and throw `bad_input` on all ranks.

/// Nodes come in preorder. A missing branch length is NaN.
std::unique_ptr<Tree> read_newick(const Communicator& comm, Job& job, SharedInput input);

/// The values are in `column` or, if that is empty, in the first column of numbers; a tree that
/// `wants_values` keeps no directory.
std::unique_ptr<Tree> read_tree_table(const Communicator& comm, Job& job, SharedInput input,
                                      TableOptions options, std::span<const std::string> column,
                                      bool wants_values);

}  // namespace rankwise::treesum
