#pragma once

#include "refine/patches/patches.hpp"

namespace rankwise::refine {

struct Taken {
  Index patch;
  std::vector<Index> slots;  ///< ascending
};

/// Collective. The triangles within so many `rings` of those that are waiting, whatever borders lie between.
/// A patch that would lose most of its triangles loses them all, which frees its memory.
std::vector<Taken> take_band(const Team& team, Patches& patches, int rings);

}  // namespace rankwise::refine
