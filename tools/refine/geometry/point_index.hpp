#pragma once

#include <vector>

#include "refine/geometry/hull.hpp"

namespace rankwise::refine {

/// Finds which of a few points lie in each of many boxes.
class PointIndex {
 public:
  explicit PointIndex(std::span<const Point> points) {
    for (const Point point : points) sorted_.push_back({point, static_cast<std::uint32_t>(sorted_.size())});
    std::ranges::sort(sorted_);
  }

  /// Calls `visit(point, number)`.
  template <class Visit>
  void for_each_in(const Box& box, Visit visit) const {
    auto at = std::ranges::lower_bound(sorted_, box.low, {}, &NumberedPoint::point);
    for (; at != sorted_.end() && at->point.x <= box.high.x; ++at) {
      if (box.meets({at->point, at->point})) visit(at->point, at->number);
    }
  }

 private:
  std::vector<NumberedPoint> sorted_;
};

}  // namespace rankwise::refine
