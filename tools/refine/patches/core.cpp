#include "refine/patches/core.hpp"

#include "refine/mesh/delaunay.hpp"

namespace rankwise::refine {
namespace {

/// A box as a grid of squares, marked where a segment comes near.
class Clearance {
 public:
  Clearance(const Box& box, double margin, std::span<const Line> segments)
      : box_(box), margin_(margin), scale_(side / box.extent()) {
    if (box.extent() < 64 * side * margin) {
      box_ = {};
      return;
    }
    for (const Line& segment : segments) {
      if (box_of(segment).meets(box.grown(margin))) mark(segment);
    }
  }

  bool has_room_for_circle(const std::array<Point, 3>& corners) const {
    const Point a = corners[1] - corners[0];
    const Point b = corners[2] - corners[0];
    // Rounding leaves the centre of a triangle that is not too flat within the radius's margin.
    if (cross(a, b) < 1e-7 * (square(a) + square(b))) return false;
    const Point centre = circumcentre(a, b);
    const double radius = length(centre) * (1 + 1e-6) + margin_;
    const Point low = (corners[0] - box_.low) + centre - Point{radius, radius};
    const Point high = low + Point{2 * radius, 2 * radius};
    if (!(std::min(low.x, low.y) > 0 && high.x < box_.size().x && high.y < box_.size().y)) return false;
    if (!has_marks_) return true;
    const std::uint64_t columns = between(place(low.x), place(high.x));
    for (int row = place(low.y); row <= place(high.y); ++row) {
      if ((rows_[row] & columns) != 0) return false;
    }
    return true;
  }

 private:
  static constexpr int side = 64;

  int place(double offset) const { return static_cast<int>(std::clamp(offset * scale_, 0.0, side - 1.0)); }
  static std::uint64_t between(int first, int last) {
    return (~0ULL << first) & (~0ULL >> (side - 1 - last));
  }

  /// Row by row, from where the segment enters to where it leaves.
  void mark(const Line& segment) {
    const auto [low, high] = std::minmax({segment[0] - box_.low, segment[1] - box_.low},
                                         [](Point a, Point b) { return a.y < b.y; });
    const auto x_at = [&](double y) {
      return y <= low.y    ? low.x
             : y >= high.y ? high.x
                           : low.x + (y - low.y) / (high.y - low.y) * (high.x - low.x);
    };
    for (int row = place(low.y - margin_); row <= place(high.y + margin_); ++row) {
      const auto [left, right] =
          std::minmax({x_at(row / scale_ - 2 * margin_), x_at((row + 1) / scale_ + 2 * margin_)});
      if (right + margin_ < 0 || left - margin_ > box_.size().x) continue;
      rows_[row] |= between(place(left - margin_), place(right + margin_));
      has_marks_ = true;
    }
  }

  Box box_;
  double margin_;
  double scale_;
  std::array<std::uint64_t, side> rows_{};
  bool has_marks_ = false;
};

}  // namespace

Fringe make_core(const Vertices& points, const Tolerance& tolerance, double margin,
                 std::span<const Line> segments, Index id, Patch& patch) {
  thread_local Triangulation workspace;
  triangulate(points, tolerance, {}, workspace);
  Mesh& mesh = workspace.mesh;
  Fringe fringe{id, {}, {}, workspace.merged};

  const Clearance clearance(box_of(points.points), margin, segments);
  std::vector<Index> others;
  for (Index slot = 0; slot < mesh.slots(); ++slot) {
    if (!clearance.has_room_for_circle(mesh.points_of(slot))) others.push_back(slot);
  }
  std::vector<Index> in_fringe(mesh.vertices.size(), none);
  for (const Index slot : others) {
    for (const Index corner : mesh.triangles[slot].corners) {
      if (corner < frame_corners || in_fringe[corner] != none) continue;
      in_fringe[corner] = fringe.vertices.size();
      fringe.vertices.push_back(mesh.vertices, corner);
    }
    mesh.remove(slot);
  }
  mesh.walls.clear();
  for (const Index slot : others) {
    for (const Edge edge : mesh.triangles[slot].across) {
      if (is_wall(edge) || !mesh.triangles[triangle_of(edge)].is_live()) continue;
      fringe.borders.push_back({{in_fringe[mesh.from(edge)], in_fringe[mesh.to(edge)]}, {id, edge}});
      mesh.add_wall({{edge, none}, none, 0});
    }
  }
  patch.store(mesh);
  return fringe;
}

void join_core(Patch& patch, std::span<const Joint> joints, bool has_zones) {
  Mesh& mesh = patch.mesh;
  const Index usual = joints.front().zone;
  if (has_zones) mesh.zones.assign(mesh.slots(), usual);
  for (const Joint& joint : joints) {
    mesh.wall(mesh.across(joint.in_core.edge)).sides[1] = joint.in_seam;
    mesh.flood(triangle_of(joint.in_core.edge), [&](Index slot) {
      if (joint.in_seam != none)
        return has_zones && std::exchange(mesh.zones[slot], joint.zone) != joint.zone;
      if (!mesh.triangles[slot].is_live()) return false;
      mesh.remove(slot);
      --patch.live;
      return true;
    });
  }
}

}  // namespace rankwise::refine
