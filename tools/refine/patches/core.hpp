// A cell's share of the first triangulation (Funke and Sanders, "Parallel d-D Delaunay triangulations in
// shared and distributed memory", 2017). Of the triangulation of the cell's own points, a triangle is final
// if its circumcircle keeps inside their box and clear of all segments. Those are the core. The corners of
// the others are the fringe, which is triangulated again, with all other fringes and the segments, as the
// seam.
#pragma once

#include "refine/mesh/tolerance.hpp"
#include "refine/patches/patches.hpp"

namespace rankwise::refine {

struct Fringe {
  /// An edge with the core on its left.
  struct Border {
    std::array<Index, 2> ends;  ///< among the fringe's vertices
    Address in_core;
  };

  Index patch = 0;
  Vertices vertices;
  std::vector<Border> borders;
  std::int64_t merged = 0;

  auto fields() { return std::tie(patch, vertices, borders, merged); }
};

using Line = std::array<Point, 2>;

/// Things within the `margin` of a circle count as inside it.
Fringe make_core(const Vertices& points, const Tolerance& tolerance, double margin,
                 std::span<const Line> segments, Index id, Patch& patch);

/// What the seam has found at a border.
struct Joint {
  Address in_core;
  Edge in_seam;  ///< or `none` if both are outside the domain
  Index zone;
};

/// The seam is patch 0.
void join_core(Patch& patch, std::span<const Joint> joints, bool has_zones);

}  // namespace rankwise::refine
