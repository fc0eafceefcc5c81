// The convex hull by monotone chains (Andrew, "Another efficient algorithm for convex hulls in two
// dimensions", 1979).
#pragma once

#include <cstdint>
#include <vector>

#include "refine/geometry/point.hpp"

namespace rankwise::refine {

struct NumberedPoint {
  Point point;
  std::uint32_t number;

  auto operator<=>(const NumberedPoint&) const = default;
};

/// The corners, anticlockwise. Of equal points, the one with the least number counts.
std::vector<NumberedPoint> convex_hull(std::vector<NumberedPoint> points);

}  // namespace rankwise::refine
