// Generators for property tests. Every rank draws the same values, so a test generates the whole input and
// then takes its own share.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <vector>

#include "rankwise/partition.hpp"

namespace rankwise::test {

/// From `low` to `high` inclusive, evenly from the first case on.
template <class T>
T pick(T low, T high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(low, high + 1));
}

/// `count` items cut into `parts` consecutive ranges of any sizes, empty ones included.
inline std::vector<Range> pick_cuts(std::int64_t count, int parts) {
  std::vector<std::int64_t> cuts{0, count};
  for (int i = 1; i < parts; ++i)
    cuts.push_back(pick(0, 3) == 0 ? cuts.back() : pick<std::int64_t>(0, count));
  std::ranges::sort(cuts);
  std::vector<Range> ranges(parts);
  for (int i = 0; i < parts; ++i) ranges[i] = {cuts[i], cuts[i + 1]};
  return ranges;
}

template <class Values>
Values slice(const Values& values, Range range) {
  return {values.begin() + range.begin, values.begin() + range.end};
}

}  // namespace rankwise::test
