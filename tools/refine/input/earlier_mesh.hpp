#pragma once

#include "refine/input/triangle_files.hpp"

namespace rankwise::refine {

/// Restates a mesh as an outline, to be triangulated afresh: its boundary and the edges between different
/// attributes become segments, and points that nothing uses are skipped. `points` are all of the input's.
void add_earlier_mesh(ElementList elements, std::span<const Point> points, Input& input);

}  // namespace rankwise::refine
