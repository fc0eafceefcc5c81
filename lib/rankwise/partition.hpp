#pragma once

#include <algorithm>
#include <cstdint>

namespace rankwise {

/// The half-open range [begin, end) of global indices.
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  constexpr std::int64_t size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool contains(std::int64_t index) const { return begin <= index && index < end; }
  constexpr bool operator==(const Range&) const = default;
};

/// The least multiple of `unit` that is at least `count`.
constexpr std::int64_t round_up(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit * unit;
}

/// The items of `part` when `count` items are cut into `parts` consecutive blocks. Sizes differ by at most
/// one, and the longer blocks come first.
constexpr Range block_range(std::int64_t count, int parts, int part) {
  const auto start = [=](std::int64_t block) {
    return block * (count / parts) + std::min(block, count % parts);
  };
  return {start(part), start(part + 1)};
}

/// The same for items that start anywhere.
constexpr Range block_range(Range items, int parts, int part) {
  const Range block = block_range(items.size(), parts, part);
  return {items.begin + block.begin, items.begin + block.end};
}

/// The same, with every cut at a multiple of `unit`.
constexpr Range block_range(std::int64_t count, int parts, int part, std::int64_t unit) {
  const Range units = block_range((count + unit - 1) / unit, parts, part);
  return {std::min(units.begin * unit, count), std::min(units.end * unit, count)};
}

/// The part whose `block_range` contains `index`.
constexpr int block_owner(std::int64_t count, int parts, std::int64_t index) {
  const std::int64_t short_size = count / parts;
  const std::int64_t long_blocks = count % parts;
  const bool in_long_block = index < long_blocks * short_size + long_blocks;
  return static_cast<int>(in_long_block ? index / (short_size + 1) : (index - long_blocks) / short_size);
}

}  // namespace rankwise
