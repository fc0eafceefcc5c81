#pragma once

#include <span>

#include "align/core/buffer.hpp"
#include "align/core/model.hpp"

namespace rankwise::align {

/// A pair of non-empty sequences that takes one lane.
struct BatchItem {
  Pair pair;
  Alignment* result = nullptr;
  /// The score found, in the model's units. It is too low, and `result` is not set, unless `solved`.
  Score score = End::unreached;
  bool solved = false;
};

/// The diagonals, column less row, that a batch computes.
struct Band {
  std::int64_t lowest = INT32_MIN;
  std::int64_t highest = INT32_MAX;
};

struct Batch {
  std::span<BatchItem> items;  ///< at most `batch_lanes`, by rising target length
  Detail detail = Detail::score_only;
  int lane_bytes = 1;
  Band band{};  ///< narrower than the matrix only in global mode, where it holds both corners of every pair
};

/// The name of the Highway target that the kernels run on.
const char* instruction_set();

/// How many pairs a batch holds on this processor.
int batch_lanes(int lane_bytes);

/// Solves every item but those that saturate the lanes or might do better outside the band.
void align_batch(const Model& model, const Batch& batch, Scratch& scratch, Buffer& trace);

/// How far beyond the diagonals of its corners a global alignment of at least that score can stray. To do so
/// it opens a gap away from them and another back.
inline std::int64_t straying_limit(const Model& model, Pair pair, Score score) {
  const std::int64_t shorter = std::min(pair.rows(), pair.columns());
  const Score cost = model.best_substitution + 2 * model.scoring.gap_extend;
  const Score spare =
      model.best_gain(pair.rows(), pair.columns()) - score - 2 * Score{model.scoring.gap_open};
  return spare < 0 ? 0 : cost == 0 ? shorter : std::min(shorter, spare / cost);
}

/// The diagonals within `margin` of those of the pair's corners.
inline Band band_around(Pair pair, std::int64_t margin) {
  const std::int64_t last = pair.columns() - pair.rows();
  return {std::min<std::int64_t>(0, last) - margin, std::max<std::int64_t>(0, last) + margin};
}

}  // namespace rankwise::align
