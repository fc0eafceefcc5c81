#pragma once

#include "align/core/saved_tiles.hpp"
#include "job/job.hpp"

namespace rankwise::align {

/// Collective. Aligns one pair of non-empty sequences, which every rank holds, with one scan for each row. A
/// traceback saves tiles of at least `least_side` rows and columns.
void align_by_row_scan(const Communicator& comm, Job& job, const Model& model, Pair pair, Detail detail,
                       TileMemory& memory, Alignment& result, std::int64_t least_side = 512);

}  // namespace rankwise::align
