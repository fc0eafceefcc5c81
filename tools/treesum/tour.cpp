#include "treesum/tour.hpp"

#include "rankwise/scan.hpp"
#include "treesum/list_ranking.hpp"

namespace rankwise::treesum {
namespace {

Handle entry_of(Handle node) { return {node.rank(), 2 * node.index()}; }
Handle exit_of(Handle node) { return {node.rank(), 2 * node.index() + 1}; }

/// The last of a run of handles that exists.
struct Latest {
  using Value = Handle;
  static Value identity() { return Handle::none(); }
  Value operator()(Value earlier, Value later) const { return later.exists() ? later : earlier; }
};

/// Puts each root's tour in front of those before it, and returns where all start.
Handle link_roots(const Communicator& comm, const LargeArray<Handle>& parents, LargeArray<Link>& links) {
  Handle latest = Handle::none();
  Link* first_exit = nullptr;
  for (std::int64_t i = 0; i < std::ssize(parents); ++i) {
    if (parents[i].exists()) continue;
    if (first_exit == nullptr) first_exit = &links[2 * i + 1];
    links[2 * i + 1].next = std::exchange(latest, entry_of(Handle(comm.rank(), i)));
  }
  const Handle before = exclusive_scan(comm, latest, Latest());
  if (first_exit != nullptr) first_exit->next = before;
  return all_reduce(comm, latest, Latest());
}

}  // namespace

// Every node starts as a leaf, whose entry leads to its exit. Each child then splices its own tour in just
// after its parent's entry.
LargeArray<Range> find_subtrees(const Communicator& comm, const LargeArray<Handle>& parents) {
  struct Splice {
    std::int64_t parent_entry;
    Handle child_entry;
  };
  const std::int64_t count = std::ssize(parents);
  LargeArray<Link> links(2 * count);
  for (std::int64_t i = 0; i < count; ++i) {
    links[2 * i] = {exit_of(Handle(comm.rank(), i)), 1};
    links[2 * i + 1] = {Handle::none(), 0};
  }
  const auto write = [&](std::int64_t i, auto send) {
    if (parents[i].exists())
      send(parents[i].rank(), {entry_of(parents[i]).index(), entry_of(Handle(comm.rank(), i))});
  };
  ask<Splice>(
      comm, count, write, [&](Splice splice) { return &links[splice.parent_entry]; },
      [&](Splice splice) { return std::exchange(links[splice.parent_entry].next, splice.child_entry); },
      [&](std::int64_t i, Handle after) { links[2 * i + 1].next = after; });

  rank_list(comm, links, link_roots(comm, parents, links));
  LargeArray<Range> subtrees(count);
  for (std::int64_t i = 0; i < count; ++i) subtrees[i] = {links[2 * i].weight, links[2 * i + 1].weight};
  return subtrees;
}

// After as many steps up as there are nodes, a walk that has not ended is on a cycle, and every node of a
// cycle is where one such walk stands.
std::vector<bool> find_cycles(const Communicator& comm, LargeArray<Handle> parents, std::int64_t count) {
  LargeArray<Handle>& ancestors = parents;
  for (std::int64_t steps = 1; steps < count; steps *= 2) {
    LargeArray<Handle> further(ancestors.size(), Handle::none());
    fetch(
        comm, ancestors, std::ssize(ancestors), [&](std::int64_t i) { return ancestors[i]; },
        [&](std::int64_t i, Handle ancestor) { further[i] = ancestor; });
    ancestors = std::move(further);
  }
  std::vector<bool> is_on_cycle(ancestors.size());
  const auto write = [&](std::int64_t i, auto send) {
    if (ancestors[i].exists()) send(ancestors[i].rank(), ancestors[i].index());
  };
  tell<std::int64_t>(
      comm, std::ssize(ancestors), write, [](std::int64_t) { return nullptr; },
      [&](std::int64_t index) { is_on_cycle[index] = true; });
  return is_on_cycle;
}

}  // namespace rankwise::treesum
