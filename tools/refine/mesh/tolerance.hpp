#pragma once

#include <cfloat>

#include "refine/geometry/point.hpp"

namespace rankwise::refine {

/// How near things must be to count as touching. All zeros ask for exactness.
struct Tolerance {
  Point rounding{0, 0};  ///< points that differ by no more in each coordinate are one
  double snap = 0;       ///< and so are points this near
  double to_segment = 0;

  /// Points are merged only where rounding explains their difference, but a computed point can miss a segment
  /// by more.
  static Tolerance for_box(const Box& box, double snap) {
    return {2 * DBL_EPSILON * box.magnitudes(), snap, std::max(snap, 128 * DBL_EPSILON * box.magnitude())};
  }

  bool joins(Point way) const {
    return (std::abs(way.x) <= rounding.x && std::abs(way.y) <= rounding.y) || square(way) < snap * snap;
  }
};

}  // namespace rankwise::refine
