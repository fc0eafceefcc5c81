#pragma once

#include "refine/patches/seam.hpp"

namespace rankwise::refine {

/// Collective. The constrained Delaunay triangulation of the input, less its holes, as cores and a seam. If
/// there is to be an angle, some long segments are already split.
Survey make_first_mesh(const Team& team, const Input& input, const Settings& settings, Patches& patches);

}  // namespace rankwise::refine
