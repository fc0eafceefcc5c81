#pragma once

#include "align/core/saved_tiles.hpp"
#include "job/job.hpp"

namespace rankwise::align {

struct Pass {
  Score threshold = End::unreached;  ///< alignments that score less may be missed
  std::int64_t tile_rows = 0;
  std::int64_t tile_columns = 0;
};

struct PassResult {
  /// The best end that was seen, which is the true one if it meets the threshold. In local mode, only its
  /// score.
  End end;
  /// The row in which no cell could meet the threshold any more, or 0, and the most that one there could
  /// score.
  std::int64_t last_row = 0;
  Score last_hope = 0;
};

/// Collective. Computes the cells that might lie on an alignment that meets the threshold, and saves their
/// tiles if `saved` is given.
PassResult run_pass(const Communicator& comm, Job& job, const Model& model, Pair pair, const Pass& pass,
                    TileMemory& memory, SavedTiles* saved);

}  // namespace rankwise::align
