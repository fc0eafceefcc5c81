#include "refine/geometry/hilbert.hpp"
#include "refine/geometry/predicates.hpp"
#include "support/properties.hpp"

namespace rankwise::refine {
namespace {

using test::pick;
using Wide = __int128_t;

Wide wide_cross(Point a, Point b) { return Wide(a.x) * Wide(b.y) - Wide(a.y) * Wide(b.x); }
Wide wide_square(Point a) { return Wide(a.x) * Wide(a.x) + Wide(a.y) * Wide(a.y); }
Point pick_point(int most) { return {1.0 * pick(-most, most), 1.0 * pick(-most, most)}; }

RC_GTEST_PROP(Predicates, OrientationIsExactBesideALine, ()) {
  const Point a = pick_point(1 << 30);
  const Point way = pick_point(1 << 20);
  const Point b = a + pick(1, 1 << 30) * way + pick_point(1);
  const Point c = a + pick(1, 1 << 30) * way + pick_point(1);
  const Wide expected = wide_cross(b - a, c - a);
  RC_ASSERT(orientation(a, b, c) == (expected > 0 ? 1 : expected < 0 ? -1 : 0));
}

RC_GTEST_PROP(Predicates, ARectangleHasOneDelaunayDiagonalAndIsExactBesideIt, ()) {
  const Point way{1.0 * pick(1, 1 << 14), 1.0 * pick(-(1 << 14), 1 << 14)};
  const Point a = pick_point(1 << 30);
  const Point b = a + pick(2, 1 << 14) * way;
  const Point c = b + pick(2, 1 << 14) * turned(way);
  const Point d = a + (c - b);
  RC_ASSERT(in_circle(a, b, c, d) == in_circle(c, d, a, b));
  RC_ASSERT(in_circle(a, b, c, d) != in_circle(b, c, d, a));

  const Point near = d + pick_point(1);
  const Wide power = wide_square(a - near) * wide_cross(b - near, c - near) +
                     wide_square(b - near) * wide_cross(c - near, a - near) +
                     wide_square(c - near) * wide_cross(a - near, b - near);
  RC_ASSERT(power == 0 || in_circle(a, b, c, near) == (power > 0));
}

TEST(Hilbert, StepsFromNeighbourToNeighbour) {
  for (const int side : {4, 16, 128}) {
    std::vector<Point> points;
    for (int x = 0; x < side; ++x) {
      for (int y = 0; y < side; ++y) points.push_back({1.0 * x, 1.0 * y});
    }
    const Buffer<std::uint32_t> order = hilbert_order(points);
    for (std::size_t k = 1; k < order.size(); ++k)
      ASSERT_EQ(square(points[order[k]] - points[order[k - 1]]), 1);
  }
}

}  // namespace
}  // namespace rankwise::refine
