#include "refine/geometry/hull.hpp"

#include <array>
#include <ranges>

#include "refine/geometry/predicates.hpp"

namespace rankwise::refine {
namespace {

/// Most points lie strictly inside the quadrilateral of those that are extreme along the diagonals.
void drop_inner_points(std::vector<NumberedPoint>& points) {
  const auto extremes = [&](double slope) {
    return std::ranges::minmax(points, {},
                               [=](const NumberedPoint& p) { return p.point.x + slope * p.point.y; });
  };
  const auto rising = extremes(1);
  const auto falling = extremes(-1);
  const std::array corners{rising.min.point, falling.max.point, rising.max.point, falling.min.point};
  std::erase_if(points, [&](const NumberedPoint& p) {
    return std::ranges::all_of(std::views::iota(0, 4), [&](int k) {
      return orientation(corners[k], corners[(k + 1) % 4], p.point) > 0;
    });
  });
}

}  // namespace

std::vector<NumberedPoint> convex_hull(std::vector<NumberedPoint> points) {
  if (points.empty()) return points;
  drop_inner_points(points);
  std::ranges::sort(points);
  points.erase(std::ranges::unique(points, {}, &NumberedPoint::point).begin(), points.end());
  if (points.size() < 3) return points;

  std::vector<NumberedPoint> hull;
  for (int chain = 0; chain < 2; ++chain) {
    const std::size_t start = hull.size();
    for (const NumberedPoint& next : points) {
      while (hull.size() >= start + 2 &&
             orientation(hull[hull.size() - 2].point, hull.back().point, next.point) <= 0)
        hull.pop_back();
      hull.push_back(next);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

}  // namespace rankwise::refine
