#pragma once

#include <vector>

#include "align/core/batch.hpp"

namespace rankwise::align {

/// Sorts short pairs into batches of like size, and learns from each batch which band and lane width to try
/// on the next. A wrong guess only costs time: those pairs run again.
class Batcher {
 public:
  explicit Batcher(const Model& model) : model_(model) {}

  /// Whether a pair is short enough for a lane.
  bool accepts(Pair pair) const;

  /// Solves the items that run faster side by side than alone, and leaves the others unsolved. Reorders them.
  void align(std::span<BatchItem> items, Detail detail);

 private:
  enum class Attempt { guess, certain };

  void align_similar(std::span<BatchItem> items, Detail detail);
  std::size_t run_next_batch(std::span<BatchItem> items, Detail detail, Attempt attempt);
  int lane_bytes_for(std::span<const BatchItem> items, Attempt attempt) const;
  Band band_for(std::span<const BatchItem> items, Attempt attempt) const;
  bool pays(const Batch& batch) const;
  void learn_from(std::span<const BatchItem> items);

  const Model& model_;
  Scratch scratch_;
  Buffer trace_;
  double straying_share_ = 0.1;  ///< how far recent alignments might stray, as a share of their length
  Score usual_score_ = 0;        ///< what most recent local alignments stayed under
};

}  // namespace rankwise::align
