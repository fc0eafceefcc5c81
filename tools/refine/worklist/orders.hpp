// The orders in which `for_each` may take its work. Only `Buckets` and `Tiles` heed an item's priority.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace rankwise::refine {

template <class Item>
class Stack {
 public:
  bool empty() const { return items_.empty(); }
  void push(Item item, int /*priority*/) { items_.push_back(item); }

  Item pop() {
    const Item item = items_.back();
    items_.pop_back();
    return item;
  }

 protected:
  std::vector<Item> items_;
};

template <class Item>
class RandomOrder : public Stack<Item> {
 public:
  Item pop() {
    std::swap(this->items_[random_() % this->items_.size()], this->items_.back());
    return Stack<Item>::pop();
  }

 private:
  std::minstd_rand random_;
};

template <class Item>
class Queue {
 public:
  bool empty() const { return head_ == items_.size(); }
  void push(Item item, int /*priority*/) { items_.push_back(item); }

  Item pop() {
    const Item item = items_[head_++];
    if (empty()) {
      items_.clear();
      head_ = 0;
    }
    return item;
  }

 private:
  std::vector<Item> items_;
  std::size_t head_ = 0;
};

constexpr int priorities = 512;

/// The least priority first, and a queue for each.
template <class Item>
class Buckets {
 public:
  bool empty() const { return size_ == 0; }

  void push(Item item, int priority) {
    buckets_[priority].push(item, priority);
    least_ = std::min(least_, priority);
    ++size_;
  }

  Item pop() {
    while (buckets_[least_].empty()) ++least_;
    --size_;
    return buckets_[least_].pop();
  }

 private:
  std::array<Queue<Item>, priorities> buckets_;
  int least_ = priorities - 1;
  std::size_t size_ = 0;
};

/// `Buckets` for one tile at a time, so that what the items touch stays in the cache.
template <class Item, class TileOf>
class Tiles {
 public:
  Tiles(std::size_t tiles, TileOf tile_of) : tile_of_(tile_of), parked_(tiles) {}

  bool empty() const { return buckets_.empty() && parked_count_ == 0; }

  void push(Item item, int priority) {
    const std::size_t tile = tile_of_(item);
    if (tile == tile_) return buckets_.push(item, priority);
    parked_[tile].emplace_back(item, priority);
    ++parked_count_;
  }

  Item pop() {
    while (buckets_.empty()) {
      tile_ = (tile_ + 1) % parked_.size();
      for (const auto& [item, priority] : parked_[tile_]) buckets_.push(item, priority);
      parked_count_ -= parked_[tile_].size();
      parked_[tile_].clear();
    }
    return buckets_.pop();
  }

 private:
  TileOf tile_of_;
  Buckets<Item> buckets_;
  std::vector<std::vector<std::pair<Item, int>>> parked_;
  std::size_t parked_count_ = 0;
  std::size_t tile_ = 0;
};

}  // namespace rankwise::refine
