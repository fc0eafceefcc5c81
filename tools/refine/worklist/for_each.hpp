// An optimistic set iterator (Kulkarni and others, "Optimistic parallelism requires abstractions", 2007). It
// runs a body on each item of a work set that grows as it goes. A body claims all that it touches before it
// writes anything, so one that meets a conflict has nothing to undo, and is simply tried again.
//
// `body(item, iteration)` returns an `Outcome`, and may call:
//   iteration.claim(element)        whether the element is now its own
//   iteration.push(item, priority)  to add work
//   iteration.take(counter)         to count up a number that all threads share
//
// The work set's type is its order (orders.hpp). The grain is that of a claim: `WholeCell` or `EachElement`.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <span>
#include <thread>

#include "refine/worklist/orders.hpp"
#include "refine/worklist/threads.hpp"

namespace rankwise::refine {

enum class Outcome {
  committed,
  needless,  ///< there was nothing to do
  conflict,  ///< a claim failed, so the item is tried again
  outside,   ///< it reaches beyond the cell, and the body has set it aside for another
  halted,    ///< the loop ends, and the item stays in the work set
};

struct Tally {
  std::int64_t commits = 0;
  std::int64_t aborts = 0;

  void add(Outcome outcome) {
    commits += outcome == Outcome::committed ? 1 : 0;
    aborts += outcome == Outcome::conflict || outcome == Outcome::outside ? 1 : 0;
  }

  void add(const Tally& other) {
    commits += other.commits;
    aborts += other.aborts;
  }
};

/// One thread has claimed a whole cell of a partition, and so everything in it.
struct WholeCell {
  template <class Order>
  struct Iteration {
    Order& work;

    static bool claim(std::uint32_t /*element*/) { return true; }
    static std::uint32_t take(std::uint32_t& counter) { return counter++; }
    void push(auto item, int priority) { work.push(item, priority); }
  };

  template <class Order, class Body>
  Tally run(Order& work, std::span<Body> bodies) const {
    Tally tally;
    for (Iteration<Order> iteration{work}; !work.empty();) {
      const auto item = work.pop();
      const Outcome outcome = bodies.front()(item, iteration);
      tally.add(outcome);
      if (outcome != Outcome::halted) continue;
      work.push(item, 0);
      break;
    }
    return tally;
  }
};

/// A thread for each body. They claim elements, which are numbered below `elements`, one by one.
struct EachElement {
  std::size_t elements;

  template <class Item>
  class Iteration {
   public:
    Iteration(std::span<std::atomic<const void*>> owners) : owners_(owners) {}

    bool claim(std::uint32_t element) {
      const void* owner = nullptr;
      if (!owners_[element].compare_exchange_strong(owner, this, std::memory_order_acquire))
        return owner == this;
      claimed_.push_back(element);
      return true;
    }

    static std::uint32_t take(std::uint32_t& counter) {
      return std::atomic_ref(counter).fetch_add(1, std::memory_order_relaxed);
    }
    void push(Item item, int priority) { pushed_.emplace_back(item, priority); }

    Outcome attempt(auto& body, Item item) {
      const Outcome outcome = body(item, *this);
      for (const std::uint32_t element : claimed_) owners_[element].store(nullptr, std::memory_order_release);
      claimed_.clear();
      if (outcome == Outcome::conflict || outcome == Outcome::halted) push(item, 0);
      if (outcome == Outcome::conflict) std::this_thread::yield();  // perhaps to the owner
      return outcome;
    }

    void hand_over(auto& work) {
      for (const auto& [item, priority] : pushed_) work.push(item, priority);
      pushed_.clear();
    }

   private:
    std::span<std::atomic<const void*>> owners_;
    std::vector<std::uint32_t> claimed_;
    std::vector<std::pair<Item, int>> pushed_;
  };

  template <class Order, class Body>
  Tally run(Order& work, std::span<Body> bodies) const {
    Loop<Order> loop{work, std::vector<std::atomic<const void*>>(elements)};
    on_threads(static_cast<int>(bodies.size()), [&](int worker) {
      try {
        loop.serve(bodies[worker]);
      } catch (...) {
        loop.halt();
        throw;
      }
    });
    return loop.tally;
  }

 private:
  template <class Order>
  struct Loop {
    using Item = decltype(std::declval<Order>().pop());

    /// So many items are taken at a time, as the lock costs more than one.
    static constexpr std::size_t batch_size = 32;

    Order& work;
    std::vector<std::atomic<const void*>> owners;
    std::mutex mutex{};
    std::condition_variable has_changed{};
    int busy = 0;
    bool is_halted = false;
    Tally tally{};

    void halt() {
      const std::lock_guard lock(mutex);
      is_halted = true;
      has_changed.notify_all();
    }

    void serve(auto& body) {
      Iteration<Item> iteration(owners);
      std::vector<Item> batch;
      for (std::unique_lock lock(mutex);; batch.clear()) {
        has_changed.wait(lock, [&] { return is_halted || !work.empty() || busy == 0; });
        if (is_halted || work.empty()) return;
        while (batch.size() < batch_size && !work.empty()) batch.push_back(work.pop());
        ++busy;
        lock.unlock();
        Tally own;
        for (const Item item : batch) {
          const Outcome outcome = iteration.attempt(body, item);
          own.add(outcome);
          if (outcome == Outcome::halted) halt();
        }
        lock.lock();
        --busy;
        tally.add(own);
        iteration.hand_over(work);
        has_changed.notify_all();
      }
    }
  };
};

/// Runs until the work set is empty or a body halts it.
template <class Order, class Grain, class Body>
Tally for_each(Order& work, const Grain& grain, std::span<Body> bodies) {
  return grain.run(work, bodies);
}

}  // namespace rankwise::refine
