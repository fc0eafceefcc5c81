// Only CGAL's kernel is used, which is under the LGPL.
#include "refine/geometry/predicates.hpp"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

namespace rankwise::refine {
namespace {

CGAL::Epick::Point_2 exact(Point point) { return {point.x, point.y}; }

/// The usual tie, as on any grid. The triangle's right angle is at `b`.
bool is_upright_rectangle(Point a, Point b, Point c, Point d) {
  return (a.x == b.x && b.y == c.y && c.x == d.x && d.y == a.y) ||
         (a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x);
}

}  // namespace

int exact_orientation(Point a, Point b, Point c) {
  if ((a.x == b.x && b.x == c.x) || (a.y == b.y && b.y == c.y)) return 0;
  return CGAL::orientation(exact(a), exact(b), exact(c));
}

bool exactly_in_circle(Point a, Point b, Point c, Point point) {
  if (!is_upright_rectangle(a, b, c, point) && !is_upright_rectangle(b, c, a, point) &&
      !is_upright_rectangle(c, a, b, point)) {
    const CGAL::Oriented_side side =
        CGAL::side_of_oriented_circle(exact(a), exact(b), exact(c), exact(point));
    if (side != CGAL::ON_ORIENTED_BOUNDARY) return side == CGAL::ON_POSITIVE_SIDE;
  }
  // Moving a corner outwards takes in the arcs on either side of it.
  const Point greatest = std::max({a, b, c, point});
  if (greatest == point) return false;
  return (greatest == a   ? orientation(b, c, point)
          : greatest == b ? orientation(c, a, point)
                          : orientation(a, b, point)) > 0;
}

}  // namespace rankwise::refine
