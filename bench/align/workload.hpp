// Seeded random pairs for the alignment benchmark.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/core/alignment.hpp"

namespace rankwise::align::bench {

struct Case {
  Scoring scoring;
  Mode mode = Mode::global;
  Detail detail = Detail::score_only;
  int length = 0;
  int count = 1;                     ///< of pairs
  std::optional<double> divergence;  ///< edits per letter; none for unrelated sequences
  bool one_query = false;            ///< one query against many targets
  unsigned seed = 1;
};

/// Targets differ from their queries by 60% substitutions, 20% insertions and 20% deletions.
struct Workload : Case {
  explicit Workload(const Case& description);

  std::vector<std::string> queries;
  std::vector<std::string> targets;

  std::vector<Pair> pairs() const;

  /// Writes PREFIX-query.fa and PREFIX-target.fa.
  void write(const std::string& prefix) const;
};

}  // namespace rankwise::align::bench
