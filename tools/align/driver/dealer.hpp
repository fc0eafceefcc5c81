#pragma once

#include <span>
#include <vector>

#include "align/core/aligner.hpp"
#include "align/driver/plan.hpp"

namespace rankwise::align {

enum class Algorithm { automatic, scan };

/// Aligns the pairs that the ranks hold, wherever that is quickest: ranks with too much work lend pairs to
/// the others, and a pair too long to balance is aligned by all ranks together.
class Dealer {
 public:
  Dealer(const Communicator& comm, Job& job, Aligner& aligner, Algorithm algorithm, Limits limits = {})
      : comm_(comm), job_(job), aligner_(aligner), algorithm_(algorithm), limits_(limits) {}

  /// Collective. Each rank gives any number of pairs, and gets their results, which last until the next call.
  std::span<const Alignment> align(std::span<const Pair> pairs, Detail detail);

 private:
  std::vector<Parcel> wrap(std::span<const Pair> pairs, double parcel_cost) const;
  void align_here(std::span<const Pair> pairs, Detail detail, std::vector<Alignment>& results);
  void align_dealt(std::span<const Pair> pairs, Detail detail, std::span<const Parcel> parcels,
                   std::span<const int> plan);
  void align_jointly(std::span<const Pair> pairs, Detail detail, const Parcel& parcel);

  const Communicator& comm_;
  Job& job_;
  Aligner& aligner_;
  Algorithm algorithm_;
  Limits limits_;
  std::vector<Alignment> results_;  ///< only grows, so that the CIGARs' memory is reused
  std::vector<Alignment> dealt_results_;
};

}  // namespace rankwise::align
