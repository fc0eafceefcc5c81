#pragma once

#include "align/core/saved_tiles.hpp"
#include "job/job.hpp"

namespace rankwise::align {

/// The sizes at which the tiled kernel changes its method. Tests shrink them to reach every path on short
/// pairs.
struct TileLimits {
  std::int64_t whole_cells = 1 << 22;  ///< up to this, a rank alone makes the matrix one tile
  std::int64_t prune_from = 2048;      ///< the shorter length from which pruning pays
  std::int64_t longest_side = INT32_MAX;
  std::int64_t first_band = 256;  ///< about the width of the first pass
  std::int64_t piece_side =
      1024;  ///< of what a traceback records at once; in local mode a multiple of 64, or less
};

/// Collective. Aligns one pair of non-empty sequences, which every rank holds, by tiles.
void align_by_tiles(const Communicator& comm, Job& job, const Model& model, Pair pair, Detail detail,
                    TileMemory& memory, Alignment& result, const TileLimits& limits = {});

}  // namespace rankwise::align
