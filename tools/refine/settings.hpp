#pragma once

#include <optional>

#include "refine/mesh/refiner.hpp"

namespace rankwise::refine {

struct Settings {
  double min_angle = 30;  ///< in degrees
  double max_area = INFINITY;
  std::optional<std::int64_t> max_points;
  bool convex_hull = false;
  double snap = 0;
  Schedule schedule = Schedule::cells;
};

}  // namespace rankwise::refine
