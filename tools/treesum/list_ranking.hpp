// Positions in a linked list that is spread over the ranks, by a sparse ruling set (Reid-Miller, "List
// ranking and list scan on the Cray C-90", 1994). A few links are rulers. A walker leaves each, and marks the
// links up to the next ruler with their distance. The rulers then form a much shorter list, which is ranked
// in the same way.
#pragma once

#include "io/large_array.hpp"
#include "treesum/remote.hpp"

namespace rankwise::treesum {

struct Link {
  Handle next;
  std::int64_t weight;
};

constexpr std::int64_t unreached = -1;

/// Collective. Replaces each link's weight with the sum of those before it, from `head` on. The links that
/// `head` does not lead to must form cycles, and get `unreached`. No link keeps its `next`.
void rank_list(const Communicator& comm, LargeArray<Link>& links, Handle head);

}  // namespace rankwise::treesum
