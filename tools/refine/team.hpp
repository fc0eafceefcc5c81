// The ranks and their threads. Patches are dealt to them in turn, which evens out errors in the estimates of
// work and lets the ranks write their patches in order, side by side.
#pragma once

#include <functional>
#include <utility>

#include "job/job.hpp"
#include "rankwise/collectives.hpp"
#include "refine/mesh/mesh.hpp"
#include "refine/worklist/threads.hpp"

namespace rankwise::refine {

template <class T>
std::vector<T> joined(std::vector<std::vector<T>> parts) {
  std::vector<T> all;
  for (std::vector<T>& part : parts) {
    if (all.empty()) {
      all = std::move(part);
    } else {
      std::ranges::move(part, std::back_inserter(all));
    }
  }
  return all;
}

/// Members are collective unless they say otherwise.
struct Team {
  const Communicator& comm;
  Job& job;
  int threads;

  /// Not collective.
  int owner(Index patch) const { return static_cast<int>(patch / threads % comm.size()); }

  /// Calls `work(item, worker)` on this rank's `items`, on all its threads. Errors are agreed.
  template <class Items, class Work>
  void share(Items&& items, Work work) const {
    agree(comm, [&] {
      in_parallel(items.size(), threads, [&](std::size_t k, int worker) { work(items[k], worker); });
    });
  }

  /// The same for `work(item, found)`, and returns all that was found, in no fixed order.
  template <class Found, class Items, class Work>
  std::vector<Found> collect(Items&& items, Work work) const {
    std::vector<std::vector<Found>> found(threads);
    share(items, [&](auto& item, int worker) {
      std::vector<Found> own = std::move(found[worker]);  // off the cache line of the others
      work(item, own);
      found[worker] = std::move(own);
    });
    return joined(std::move(found));
  }

  /// Sends each item to the owner of its patch.
  template <class T, class PatchOf>
  std::vector<T> deliver(std::vector<T> items, PatchOf patch_of) const {
    if (comm.size() == 1) return items;
    std::vector<std::vector<T>> outgoing(comm.size());
    for (T& item : items) outgoing[owner(std::invoke(patch_of, item))].push_back(std::move(item));
    return joined(all_to_all(comm, std::move(outgoing)));
  }

  template <class T>
  std::vector<T> to_root(std::vector<T> items) const {
    return deliver(std::move(items), [](const T&) { return Index{0}; });
  }

  std::int64_t sum(std::int64_t own) const { return all_reduce(comm, own, Sum<std::int64_t>{}); }
};

/// The runs of `items` with equal keys.
template <class T, class Key>
std::vector<std::span<T>> runs_of(std::vector<T>& items, Key key) {
  std::vector<std::span<T>> runs;
  for (auto first = items.begin(); first != items.end();) {
    const auto last = std::find_if(first, items.end(), [&](const T& item) {
      return std::invoke(key, item) != std::invoke(key, *first);
    });
    runs.emplace_back(std::exchange(first, last), last);
  }
  return runs;
}

}  // namespace rankwise::refine
