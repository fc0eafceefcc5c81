// Totals over a forest that is laid out in preorder, with a block of positions on each rank. A subtree is a
// range, and the ranges nest, so one sweep with a stack settles all that lie within a block. A range that
// runs on past its block covers the rest of that block, some whole blocks, and the start of a last one.
//
// Nothing is subtracted, so this serves min and max as well as sums.
#pragma once

#include <numeric>

#include "io/large_array.hpp"
#include "treesum/remote.hpp"

namespace rankwise::treesum {

/// Where each position of the preorder is held.
class Blocks {
 public:
  Blocks(const Communicator& comm, std::int64_t count)
      : length_(std::max<std::int64_t>((count + comm.size() - 1) / comm.size(), 1)),
        own_{std::min(comm.rank() * length_, count), std::min((comm.rank() + 1) * length_, count)} {}

  Range own() const { return own_; }

  Handle handle_of(std::int64_t position) const {
    const std::int64_t rank = position < length_ ? 0 : position / length_;
    return {static_cast<int>(rank), position - rank * length_};
  }

 private:
  std::int64_t length_;
  Range own_;
};

/// One rank's block. `Op` is commutative, and exact if the totals are not to depend on the rank count.
template <Commutative Op>
struct Preorder {
  using Value = ValueOf<Op>;

  /// Collective. Replaces each value with the total of its node's subtree.
  void accumulate_up() {
    LargeArray<Value> prefixes;  // which ranges from lower ranks ask for
    if (!comm.is_root()) std::inclusive_scan(values.begin(), values.end(), std::back_inserter(prefixes), op);
    std::vector<Value> passed = all_gather(comm, fold(values, op));
    std::fill_n(passed.begin(), comm.rank() + 1, op.identity());
    std::exclusive_scan(passed.begin(), passed.end(), passed.begin(), op.identity(), op);

    const auto merge = [&](std::int64_t child, std::int64_t parent) {
      values[parent] = op(values[parent], values[child]);
    };
    const LargeArray<std::int64_t> open = sweep([](std::int64_t, std::int64_t) {}, merge);
    for (std::size_t k = open.size(); k > 1; --k) merge(open[k - 1], open[k - 2]);
    const auto last_of = [&](std::int64_t k) { return blocks.handle_of(ends[open[k]] - 1); };
    fetch(comm, prefixes, std::ssize(open), last_of, [&](std::int64_t k, const Value& prefix) {
      values[open[k]] = op(op(values[open[k]], passed[last_of(k).rank()]), prefix);
    });
  }

  /// Collective. Replaces each value with the total of the path from its node's root.
  void accumulate_down() {
    struct Ancestor {
      std::int64_t last;
      Value value;
    };
    LargeArray<Value> from_outside(comm.is_root() ? 0 : values.size(), op.identity());
    std::vector<Value> covering(comm.size(), op.identity());
    const auto write = [&](std::int64_t i, auto send) {
      if (ends[i] <= blocks.own().end) return;
      const Handle last = blocks.handle_of(ends[i] - 1);
      send(last.rank(), {last.index(), values[i]});
      covering[last.rank()] = op(covering[last.rank()], values[i]);
    };
    tell<Ancestor>(
        comm, std::ssize(values), write,
        [&](const Ancestor& ancestor) { return &from_outside[ancestor.last]; },
        [&](const Ancestor& ancestor) {
          from_outside[ancestor.last] = op(from_outside[ancestor.last], ancestor.value);
        });
    std::exclusive_scan(covering.rbegin(), covering.rend(), covering.rbegin(), op.identity(), op);
    std::fill_n(covering.begin(), comm.rank() + 1, op.identity());
    Value inherited = fold(all_to_all(comm, std::move(covering)), op);

    sweep([&](std::int64_t child, std::int64_t parent) { values[child] = op(values[child], values[parent]); },
          [](std::int64_t, std::int64_t) {});
    for (std::size_t i = from_outside.size(); i-- > 0;) {
      inherited = op(inherited, from_outside[i]);
      values[i] = op(values[i], inherited);
    }
  }

  /// Calls `enter` and `leave` with a node and its parent, where both are in the block. Returns the nodes
  /// that it has not left, the outermost first.
  template <class Enter, class Leave>
  LargeArray<std::int64_t> sweep(Enter enter, Leave leave) const {
    LargeArray<std::int64_t> open;
    for (std::int64_t i = 0; i < std::ssize(ends); ++i) {
      if (!open.empty()) enter(i, open.back());
      open.push_back(i);
      while (!open.empty() && ends[open.back()] == blocks.own().begin + i + 1) {
        const std::int64_t left = open.back();
        open.pop_back();
        if (!open.empty()) leave(left, open.back());
      }
    }
    return open;
  }

  const Communicator& comm;
  Op op;
  Blocks blocks;
  LargeArray<std::int64_t> ends;  ///< of each node's subtree
  LargeArray<Value> values;
};

}  // namespace rankwise::treesum
