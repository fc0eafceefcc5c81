// Exact predicates: a bound on the rounding error settles nearly all cases (Shewchuk, "Adaptive precision
// floating-point arithmetic and fast robust geometric predicates", 1997), and CGAL's kernel the others.
#pragma once

#include "refine/geometry/point.hpp"

namespace rankwise::refine {

/// More than underflow can take from a determinant.
constexpr double underflow = 1e-200;

int exact_orientation(Point a, Point b, Point c);

/// Whether `point` is inside the circle of an anticlockwise triangle. Of four distinct points on one circle,
/// the greatest counts as a little outside it, so a set of points has only one Delaunay triangulation.
bool exactly_in_circle(Point a, Point b, Point c, Point point);

/// 1 if `c` is left of the line from `a` to `b`, -1 if it is right, and 0 if it is on it.
inline int orientation(Point a, Point b, Point c) {
  const double left = (a.x - c.x) * (b.y - c.y);
  const double right = (a.y - c.y) * (b.x - c.x);
  if (std::abs(left - right) <= 3.4e-16 * (std::abs(left) + std::abs(right)) + underflow) [[unlikely]]
    return exact_orientation(a, b, c);
  return left > right ? 1 : -1;
}

/// For an anticlockwise triangle, with its edges.
inline bool holds(const std::array<Point, 3>& corners, Point point) {
  const auto [a, b, c] = corners;
  return orientation(a, b, point) >= 0 && orientation(b, c, point) >= 0 && orientation(c, a, point) >= 0;
}

/// The way from the point that is being tested to another.
struct Spoke {
  Point way;
  double square;
};

inline Spoke spoke(Point from, Point to) { return {to - from, square(to - from)}; }

/// As `exactly_in_circle`, which `exact` calls if it must.
template <class Exact>
inline bool in_circle(const Spoke& a, const Spoke& b, const Spoke& c, Exact exact) {
  const double power =
      a.square * cross(b.way, c.way) + b.square * cross(c.way, a.way) + c.square * cross(a.way, b.way);
  if (std::abs(power) <= 1.2e-15 * (a.square * b.square + (a.square + b.square) * c.square) + underflow)
      [[unlikely]]
    return exact();
  return power > 0;
}

inline bool in_circle(Point a, Point b, Point c, Point point) {
  return in_circle(spoke(point, a), spoke(point, b), spoke(point, c),
                   [&] { return exactly_in_circle(a, b, c, point); });
}

}  // namespace rankwise::refine
