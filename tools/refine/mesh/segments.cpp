#include "refine/mesh/segments.hpp"

namespace rankwise::refine {
namespace {

/// Twice the signed area, with the extra digits that shallow crossings need.
long double precise_cross(Point a, Point b, Point c) {
  const long double x = a.x;
  const long double y = a.y;
  return (b.x - x) * (c.y - y) - (b.y - y) * (c.x - x);
}

class Inserter {
 public:
  Inserter(Mesh& mesh, Editor& editor, std::vector<Segment> segments, const Tolerance& tolerance)
      : mesh_(mesh),
        editor_(editor),
        pending_(std::move(segments)),
        tolerance_(tolerance),
        markers_(mesh.walls.size()) {
    std::ranges::reverse(pending_);
  }

  std::vector<std::int32_t> run() {
    while (!pending_.empty()) {
      while (!pending_.empty()) {
        const Segment segment = pending_.back();
        pending_.pop_back();
        if (segment.ends[0] != segment.ends[1]) insert(segment);
      }
      for (const Wall& wall : mesh_.walls) {
        if (!wall.is_boundary()) bend_to_near_vertex(wall);
      }
    }
    return std::move(markers_);
  }

 private:
  /// From the segment to a point. It is infinite unless both parts of a detour through the point would be
  /// shorter.
  double distance(std::array<Index, 2> ends, Point point) const {
    const Point from = mesh_.point(ends[0]) - point;
    const Point to = mesh_.point(ends[1]) - point;
    const Point way = mesh_.point(ends[1]) - mesh_.point(ends[0]);
    const bool shortens = square(from) > 0 && square(to) > 0 && dot(from, to) <= 0;
    return shortens ? std::abs(cross(way, square(from) < square(to) ? from : to)) / length(way) : INFINITY;
  }

  void reroute(const Segment& segment, Index vertex) {
    pending_.push_back({{vertex, segment.ends[1]}, segment.marker});
    pending_.push_back({{segment.ends[0], vertex}, segment.marker});
  }

  std::int32_t& marker_at(Edge edge) {
    return markers_[&mesh_.wall(mesh_.across(edge)) - mesh_.walls.data()];
  }

  Segment take_down(Edge edge) {
    const Segment segment{{mesh_.from(edge), mesh_.to(edge)}, marker_at(edge)};
    editor_.release(edge);
    editor_.settle();
    return segment;
  }

  void bend_to_near_vertex(Wall wall) {
    for (const Edge edge : wall.sides) {
      const Index apex = mesh_.apex(edge);
      if (distance({mesh_.from(edge), mesh_.to(edge)}, mesh_.point(apex)) < tolerance_.to_segment)
        return reroute(take_down(edge), apex);
    }
  }

  void insert(const Segment& segment) {
    const auto [a, b] = segment.ends;
    const Editor::Reach reach = editor_.force(a, b);
    if (reach.crossed != none) return resolve_crossing(segment, reach.crossed);
    const Edge edge = editor_.find(a, reach.vertex);
    if (!is_wall(mesh_.across(edge))) {
      mesh_.add_wall({{edge, mesh_.across(edge)}, 0, none});
      markers_.push_back(0);
    }
    marker_at(edge) = joint_marker(marker_at(edge), segment.marker);
    editor_.settle();
    if (reach.vertex != b) pending_.push_back({{reach.vertex, b}, segment.marker});
  }

  /// Adds the vertex where two segments cross. Returns `none` if it would not shorten both.
  Index add_crossing(const Segment& first, const Segment& second) {
    const auto [c, d] = second.ends;
    const auto height = [&](Index vertex) {
      return precise_cross(mesh_.point(first.ends[0]), mesh_.point(first.ends[1]), mesh_.point(vertex));
    };
    const auto share = static_cast<double>(height(c) / (height(c) - height(d)));
    const Point point = mesh_.point(c) + share * (mesh_.point(d) - mesh_.point(c));
    const auto shortens_both = [&](Point at) {
      return std::isfinite(distance(first.ends, at) + distance(second.ends, at));
    };
    if (!shortens_both(point)) return none;

    Location location = editor_.locate(point, c);
    if (location.kind == Location::on_edge && is_wall(mesh_.across(location.edge))) {
      pending_.push_back(take_down(location.edge));
      location = editor_.locate(point);
    }
    const Index known = mesh_.vertices.size();
    const double near = tolerance_.to_segment;
    const Index vertex = editor_.insert(point, location, {tolerance_.rounding, near, near});
    if (vertex == known) mesh_.vertices.blend(vertex, {c, d, d}, {share, 0});
    return shortens_both(mesh_.point(vertex)) ? vertex : none;
  }

  /// Of the four ends, one at least sees the other segment under a right angle or more, and can stand for the
  /// crossing.
  void resolve_crossing(const Segment& segment, Edge crossed) {
    const std::array pair{segment, take_down(crossed)};
    const auto gap = [&](int k) {
      return distance(pair[k / 2].ends, mesh_.point(pair[1 - k / 2].ends[k % 2]));
    };
    const int nearest = std::ranges::min({0, 1, 2, 3}, {}, gap);
    const Index vertex = gap(nearest) < tolerance_.to_segment ? none : add_crossing(pair[0], pair[1]);
    if (vertex != none) {
      reroute(pair[0], vertex);
      reroute(pair[1], vertex);
    } else {
      pending_.push_back(pair[1 - nearest / 2]);
      reroute(pair[nearest / 2], pair[1 - nearest / 2].ends[nearest % 2]);
    }
  }

  Mesh& mesh_;
  Editor& editor_;
  std::vector<Segment> pending_;
  Tolerance tolerance_;
  std::vector<std::int32_t> markers_;
};

}  // namespace

std::vector<std::int32_t> insert_segments(Mesh& mesh, Editor& editor, std::vector<Segment> segments,
                                          const Tolerance& tolerance) {
  return Inserter(mesh, editor, std::move(segments), tolerance).run();
}

}  // namespace rankwise::refine
