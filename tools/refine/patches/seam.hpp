// The part of the first triangulation that rank 0 makes: all of a small input, or else the segments and the
// fringes (see core.hpp). Until the end it also covers the cores, so that holes and regions can be flooded in
// one piece.
#pragma once

#include "refine/input/input.hpp"
#include "refine/patches/core.hpp"
#include "refine/settings.hpp"

namespace rankwise::refine {

/// What every rank learns from the seam.
struct Survey {
  struct Corner {
    Index number;
    std::int32_t marker;
  };

  Domain domain;
  ZoneTable zones;
  std::vector<Corner> marked_corners;  ///< the input's points on segments with a marker

  double capped_triangles = 0;  ///< the area over the caps on it

  auto fields() { return std::tie(domain, zones, marked_corners, capped_triangles); }
};

struct Seam {
  Patch patch;
  Survey survey;
  std::vector<Joint> joints;
};

/// The `points` are in the input's order, and include the ends of the `segments`.
Seam make_seam(const Input& input, const Settings& settings, const Tolerance& tolerance, Vertices points,
               std::vector<Segment> segments, std::span<const Fringe> fringes, Job& job);

}  // namespace rankwise::refine
