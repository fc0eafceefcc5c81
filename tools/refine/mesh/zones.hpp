// Holes and regions: floods from their seeds, which stop at segments.
#pragma once

#include "job/job.hpp"
#include "refine/input/input.hpp"

namespace rankwise::refine {

constexpr Index outside = none;

struct Zones {
  ZoneTable table;
  std::vector<double> caps;  ///< infinite for none
};

/// Gives each triangle its zone, or `outside`. `fills_hull` keeps what no element of an earlier mesh covers.
Zones mark_zones(Mesh& mesh, Editor& editor, const Input& input, bool fills_hull, Job& job);

}  // namespace rankwise::refine
