// Refinement in rounds. Each round deals the bad triangles and a band around them to cells of equal estimated
// work, and a thread refines a whole cell at a time (the lock coarsening of Kulkarni and others, "Optimistic
// parallelism benefits from data partitioning", 2008). A cavity that touches the cell's border is put off.
// The next round's cells are turned, so that they cut across the old borders, and no seam stays in the mesh.
#pragma once

#include "refine/patches/patches.hpp"

namespace rankwise::refine {

/// What a triangle takes in memory, with its share of vertices and of slots that have moved away.
constexpr double bytes_per_triangle = 44;

/// A cap on area gives about this many triangles for each that would just fit it.
constexpr double triangles_per_cap = 1.4;

struct Effort {
  Tally tally;
  std::int64_t rounds = 0;
};

struct Limits {
  std::int64_t points;  ///< that may be added
  double triangles;     ///< that fit in memory
};

/// Collective. Returns false if it runs out of points, and throws if it would run out of memory. `expected`
/// triangles are for showing progress.
bool refine_in_rounds(const Team& team, Patches& patches, const Quality& quality, Schedule schedule,
                      const Limits& limits, double expected, Effort& effort);

}  // namespace rankwise::refine
