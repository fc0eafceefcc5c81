// The other aligners, each at the settings that suit a case.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "workload.hpp"

namespace rankwise::align::bench {

/// Aligns every pair of a workload and stores the scores. This is what is timed.
using Run = std::function<void(std::span<Score>)>;

struct Peer {
  std::string name;
  /// Known to be right at any size, so that another score than ours is our fault.
  bool is_oracle = false;
  /// The untimed set-up, such as encoding the letters. It runs in a process of its own, which frees all.
  std::function<Run(const Workload&)> prepare;
};

/// The peers count letters in `int`.
inline int length_of(std::string_view letters) { return static_cast<int>(letters.size()); }

/// `top_score` is the largest score of the case, which decides the widths worth trying.
std::vector<Peer> parasail_peers(const Case& task, Score top_score);
std::vector<Peer> wfa_peers(const Case& task);
std::vector<Peer> seqan_peers(const Case& task);
std::vector<Peer> ksw2_peers(const Case& task);
std::vector<Peer> edlib_peers(const Case& task);

}  // namespace rankwise::align::bench
