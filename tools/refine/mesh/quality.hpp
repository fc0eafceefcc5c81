// What makes a triangle bad.
#pragma once

#include <numbers>

#include "refine/geometry/predicates.hpp"
#include "refine/mesh/element_caps.hpp"
#include "refine/mesh/outline.hpp"

namespace rankwise::refine {

/// What every rank knows of the area to be meshed.
struct Domain {
  Outline outline;
  std::vector<double> zone_caps;  ///< on a triangle's area
  ElementCaps element_caps;
  double resolution = 0;  ///< the shortest length that the coordinates can show

  auto fields() { return std::tie(outline, zone_caps, element_caps, resolution); }
};

struct Shape {
  double area;
  std::array<double, 3> squares;  ///< of the edges

  double shortest_square() const { return std::min({squares[0], squares[1], squares[2]}); }
};

/// From the spokes of its first corner.
inline Shape shape_of(const Spoke& a, const Spoke& b) {
  return {cross(a.way, b.way) / 2, {square(b.way - a.way), b.square, a.square}};
}
inline Shape shape_of(const std::array<Point, 3>& points) {
  return shape_of(spoke(points[0], points[1]), spoke(points[0], points[2]));
}

class Quality {
 public:
  /// The angle is in degrees, and the domain's caps are multiplied by `coarseness`.
  Quality(const Domain& domain, double angle, double coarseness)
      : domain_(domain),
        coarseness_(coarseness),
        least_sine_square_(std::pow(std::sin(radians(angle)), 2) * (1 - 1e-12) / 4),
        lens_cosine_square_(std::pow(std::cos(2 * radians(std::max(angle, 20.0))), 2)),
        off_centre_(0.495 / std::tan(radians(angle) / 2)) {}

  const Domain& domain() const { return domain_; }

  /// For an isosceles triangle on a base, as a multiple of it: as high as the angle allows, and as the cap
  /// does with some to spare. Aiming at the cap saves a tenth of the triangles.
  double best_height(double base_square, Index zone) const {
    return std::min(off_centre_, std::max(1.6 * zone_cap(zone) / base_square, 0.6));
  }

  double zone_cap(Index zone) const { return coarseness_ * domain_.zone_caps[zone]; }

  /// It may give any cap from `area` up, if none is lower.
  double cap(const Mesh& mesh, Index triangle, double area) const {
    const double own = domain_.zone_caps[mesh.zone(triangle)];
    if (domain_.element_caps.empty()) return coarseness_ * own;
    return coarseness_ * domain_.element_caps.cap_for(mesh.points_of(triangle),
                                                      std::min(own, 1.001 * std::abs(area) / coarseness_));
  }

  /// The least angle's sine is twice the area over the two longer edges.
  bool is_skinny(const Shape& shape) const {
    return shape.area * shape.area * shape.shortest_square() <
           least_sine_square_ * shape.squares[0] * shape.squares[1] * shape.squares[2];
  }

  bool is_bad(const Mesh& mesh, Index triangle, const Shape& shape) const {
    return is_skinny(shape) || shape.area > cap(mesh, triangle, shape.area);
  }

  /// Whether a point is in a wall's diametral lens, given its spokes to the wall's ends.
  bool encroaches(const Spoke& a, const Spoke& b) const {
    const double product = dot(a.way, b.way);
    return product < 0 && product * product > lens_cosine_square_ * a.square * b.square;
  }

 private:
  static double radians(double degrees) { return degrees * std::numbers::pi / 180; }

  const Domain& domain_;
  double coarseness_;
  double least_sine_square_;  ///< over 4, and a little less so that an exact fit is good
  double lens_cosine_square_;
  double off_centre_;
};

}  // namespace rankwise::refine
