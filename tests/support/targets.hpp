#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace rankwise::test {

/// Expects `compute` to return the same on every Highway target that this processor has, and returns that.
template <class Compute>
auto same_on_all_targets(Compute compute) {
  auto best = compute();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(compute() == best) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
  return best;
}

}  // namespace rankwise::test
