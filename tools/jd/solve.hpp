// Converged pairs need not be the nearest ones: a block finds only so many copies of a multiple eigenvalue.
// Where factors are cheap, their inertia counts the eigenvalues within the reach of those found. Otherwise a
// search from fresh vectors, beside those found, must come up with nothing nearer.
#pragma once

#include "jd/methods/choice.hpp"

namespace rankwise::jd {

struct Solution {
  Pairs pairs;  ///< the goal's, as a list in no order
  bool cuts_cluster = false;
  std::string shortfall{};  ///< what is unconverged or unconfirmed
};

/// Collective.
Solution solve(Problem& problem, const Strategy& strategy, Job& job);

}  // namespace rankwise::jd
