// Optimal pairwise alignment. Every function here gives the same alignment for the same pair, by the tie rule
// in traceback.hpp.
#pragma once

#include <memory>
#include <span>

#include "align/core/alignment.hpp"
#include "job/job.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise::align {

/// Picks the fastest kernel for each pair, and keeps working memory between calls.
class Aligner {
 public:
  Aligner(const Scoring& scoring, Mode mode);
  ~Aligner();
  Aligner(const Aligner&) = delete;
  Aligner& operator=(const Aligner&) = delete;

  /// Aligns each pair on this rank alone. Short pairs of like size share vector lanes, so give a thousand or
  /// more at once; pairs whose query is the same view of memory share more. Old CIGARs' memory is reused.
  void align(std::span<const Pair> pairs, Detail detail, std::span<Alignment> results);

  /// Collective. Splits one long pair, which every rank holds, across the ranks. All get the result.
  Alignment align_together(const Communicator& comm, Job& job, Pair pair, Detail detail);

  /// Collective, and otherwise as `align_together`, by one prefix-max scan for each row.
  Alignment align_by_scan(const Communicator& comm, Job& job, Pair pair, Detail detail);

  /// Adds to the job's counters how many pairs each kernel has aligned on this rank, and names the
  /// instruction set.
  void report(Job& job) const;

 private:
  class Kernels;
  Kernels& kernels_for(Detail detail);

  std::unique_ptr<Kernels> kernels_;
  std::unique_ptr<Kernels> score_kernels_;  ///< where another mode gives the same scores faster
};

}  // namespace rankwise::align
