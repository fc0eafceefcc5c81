// Makes segments into walls, however they cross, overlap or nearly touch. A crossing gets a vertex, and a
// segment is bent through any vertex within the tolerance. Either way it gives way to strictly shorter ones,
// so the work ends.
#pragma once

#include "refine/mesh/editor.hpp"

namespace rankwise::refine {

struct Segment {
  std::array<Index, 2> ends;
  std::int32_t marker;
};

/// The least that is not 0.
inline std::int32_t joint_marker(std::int32_t a, std::int32_t b) {
  return a == 0 || b == 0 ? a + b : std::min(a, b);
}

/// Returns a marker for each of the mesh's walls. Those that it makes have `segment` 0.
std::vector<std::int32_t> insert_segments(Mesh& mesh, Editor& editor, std::vector<Segment> segments,
                                          const Tolerance& tolerance);

}  // namespace rankwise::refine
