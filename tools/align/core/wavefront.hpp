#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "align/core/buffer.hpp"
#include "align/core/model.hpp"

namespace rankwise::align {

/// Costs that rank alignments as the scores do, and under which a match is free: a cell's cost is
/// (per_row * row + per_column * column - 2 * score) / divisor.
struct WavefrontCosts {
  /// Empty for scorings that have no such costs, or none small enough to pay.
  static std::optional<WavefrontCosts> of(const Model& model);

  Score per_row = 0;
  Score per_column = 0;
  Score divisor = 1;
  int mismatch = 0;
  int open = 0;
  int insertion = 0;
  int deletion = 0;
  int free_letter = 0;  ///< of a letter in a free end; 0 in global mode
};

/// What the kernel that would run otherwise costs, so that the wavefront knows when to give up. Both kernels'
/// work grows with the divergence.
struct Rival {
  double cells_per_wavefront_cell = 1;  ///< how many cells it computes in the time of one of the wavefront's
  double least_band = 0;                ///< how many it computes in each row even for identical sequences
};

/// For each diagonal (column less row) from `lowest` to `highest`, the last column that one cost reaches.
struct Front {
  std::int32_t* columns = nullptr;  ///< indexed by the diagonal
  std::int32_t lowest = 0;
  std::int32_t highest = 0;
  Score best_total = 0;  ///< the lowest cost of a whole alignment that ends on this front
};

struct WavefrontMemory {
  Buffer letters;
  Buffer recent;
  Buffer kept;
  std::vector<Front> fronts;
};

enum class WavefrontOutcome {
  gave_up,
  solved_dearly,  ///< the rival would have been cheaper, but not from half-way
  solved,
};

/// Aligns near-identical sequences, neither empty. Gives up once the rival looks cheaper.
WavefrontOutcome align_by_wavefront(const Model& model, const WavefrontCosts& costs, Pair pair, Detail detail,
                                    Rival rival, WavefrontMemory& memory, Alignment& result);

}  // namespace rankwise::align
