// Times the aligner and finds the fastest correct peer. All times are CPU seconds for a whole workload, and
// the median of as many runs as fit in a fraction of a second.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "workload.hpp"

namespace rankwise::align::bench {

struct Rules {
  std::set<std::string> libraries;  ///< the peers that take part
  int cutoff_seconds = 4;           ///< a peer gets this long, or three times our time if that is more
  bool verbose = false;             ///< print each peer's time on standard error
};

struct RaceResult {
  double our_seconds = 0;
  std::string peer;  ///< empty if none could do the case
  double peer_seconds = 0;
  bool peer_cut_off = false;  ///< then `peer_seconds` is a lower bound
  std::set<std::string> wrong_peers;
};

/// Throws if our scores differ from those of a peer that is an oracle.
RaceResult race(const Case& task, const Rules& rules);

}  // namespace rankwise::align::bench
