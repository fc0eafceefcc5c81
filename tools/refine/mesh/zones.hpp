// Holes and regions: floods from their seeds, which stop at segments.
#pragma once

#include "job/job.hpp"
#include "refine/input/input.hpp"
#include "refine/settings.hpp"

namespace rankwise::refine {

constexpr Index outside = none;

struct Zones {
  ZoneTable table;
  std::vector<double> caps;  ///< infinite for none
};

/// Throws `bad_input` if the point of a hole or a region is so near a segment that snapping could leave it in
/// another face.
void check_seeds(const Input& input, std::span<const Point> points, std::span<const Segment> segments,
                 double snap);

/// Gives each triangle its zone, or `outside`.
Zones mark_zones(Mesh& mesh, Editor& editor, const Input& input, const Settings& settings, Job& job);

}  // namespace rankwise::refine
