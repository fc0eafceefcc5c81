#include "refine/mesh/zones.hpp"

#include <fmt/core.h>

#include "rankwise/error.hpp"
#include "refine/geometry/hilbert.hpp"
#include "refine/geometry/point_index.hpp"

namespace rankwise::refine {
namespace {

constexpr Index unmarked = outside - 1;

class Marker {
 public:
  Marker(Mesh& mesh, Editor& editor)
      : mesh_(mesh), editor_(editor), frame_(box_of(std::span(mesh.vertices.points).first(frame_corners))) {
    mesh.zones.assign(mesh.slots(), unmarked);
    for (const Wall& wall : std::span(mesh.walls).first(frame_corners))
      replace(triangle_of(wall.sides[0]), unmarked, outside);
  }

  void replace(Index start, Index old, Index zone) {
    mesh_.flood(start, [&](Index slot) {
      if (mesh_.zones[slot] != old) return false;
      mesh_.zones[slot] = zone;
      return true;
    });
  }

  /// Seeds beyond the frame are put at its edge.
  std::vector<Location> locate(std::span<const Point> seeds) {
    std::vector<Location> found(seeds.size(), {mesh_.walls.front().sides[0], Location::inside});
    for (const Index k : hilbert_order(seeds)) {
      if (frame_.meets({seeds[k], seeds[k]})) found[k] = editor_.locate(seeds[k]);
    }
    return found;
  }

  void note_doubts(std::span<const Location> places, const std::string& name, std::string_view what,
                   Job& job) const {
    const auto doubtful = std::ranges::find_if(places, [&](Location place) { return is_on_segment(place); });
    if (doubtful != places.end())
      job.note(fmt::format(
          "{}: the point of {} {} of {} is on a segment, so it may mark either side; move it inside", name,
          what, doubtful - places.begin() + 1, places.size()));
  }

 private:
  bool is_on_segment(Location place) const {
    if (place.kind != Location::at_apex)
      return place.kind == Location::on_edge && is_wall(mesh_.across(place.edge));
    const Edge first = previous(place.edge);
    Edge edge = first;
    while (!is_wall(mesh_.across(edge)) && (edge = next(mesh_.across(edge))) != first) {
    }
    return is_wall(mesh_.across(edge));
  }

  Mesh& mesh_;
  Editor& editor_;
  Box frame_;
};

/// The last region that reaches a triangle counts. An earlier mesh's attributes come before a region's.
void mark_regions(const Mesh& mesh, Marker& marker, const Input& input, Zones& zones, Job& job) {
  const bool inherits = zones.table.width > 0;
  const auto first = static_cast<Index>(zones.caps.size());
  if (!inherits) zones.table = {1, std::vector<double>(first)};
  std::vector<Point> seeds;
  for (const Region& region : input.regions) seeds.push_back(region.seed);
  const std::vector<Location> places = marker.locate(seeds);
  marker.note_doubts(places, input.name, "region", job);
  for (std::size_t k = seeds.size(); k-- > 0;) {
    const Index old = mesh.zones[triangle_of(places[k].edge)];
    if (old >= first) continue;
    marker.replace(triangle_of(places[k].edge), old, static_cast<Index>(zones.caps.size()));
    const Region& region = input.regions[k];
    zones.caps.push_back(region.cap);
    const std::span<const double> row =
        inherits ? input.elements.table.of(old) : std::span(&region.attribute, 1);
    append(zones.table.attributes, row);
  }
}

/// Gives each face that is not outside the zone of the element that holds a point deep in it. Returns the
/// area of those that have one.
double mark_by_elements(Mesh& mesh, const Elements& elements, Index otherwise) {
  constexpr Index first_face = 1U << 31;
  std::vector<Point> deepest;
  std::vector<double> areas;
  for (Index start = 0; start < mesh.slots(); ++start) {
    if (mesh.zones[start] != unmarked) continue;
    const Index face = first_face + static_cast<Index>(areas.size());
    double& sum = areas.emplace_back();
    Point& point = deepest.emplace_back();
    mesh.flood(start, [&, depth = -1.0](Index slot) mutable {
      if (std::exchange(mesh.zones[slot], face) == face) return false;
      const auto corners = mesh.points_of(slot);
      const double own = std::abs(area(corners[0], corners[1], corners[2]));
      sum += own;
      if (const double height = own / box_of(corners).extent(); height > depth) {
        depth = height;
        point = centroid(corners);
      }
      return true;
    });
  }
  const PointIndex index(deepest);
  std::vector<Index> zones(areas.size(), otherwise);
  double covered = 0;
  for (std::size_t k = 0; k < elements.corners.size(); ++k) {
    index.for_each_in(box_of(elements.corners[k]), [&](Point point, Index face) {
      if (!holds(elements.corners[k], point)) return;
      zones[face] = elements.zones[k];
      covered += std::exchange(areas[face], 0);
    });
  }
  for (Index& zone : mesh.zones) zone = zone != outside ? zones[zone - first_face] : outside;
  return covered;
}

void check_overlap(const Input& input, double covered) {
  double sum = 0;
  for (const auto& [a, b, c] : input.elements.corners) sum += area(a, b, c);
  if (sum > 1.00001 * covered) throw bad_input(input.name + ": some triangles overlap; give a valid mesh");
}

}  // namespace

void check_seeds(const Input& input, std::span<const Point> points, std::span<const Segment> segments,
                 double snap) {
  const std::size_t holes = input.elements.corners.empty() ? input.holes.size() : 0;
  std::vector<Point> seeds(input.holes.data(), input.holes.data() + holes);
  for (const Region& region : input.regions) seeds.push_back(region.seed);
  const PointIndex index(seeds);
  const double reach = 3 * snap;
  for (const Segment& segment : segments) {
    const std::array ends{points[segment.ends[0]], points[segment.ends[1]]};
    const Point way = ends[1] - ends[0];
    index.for_each_in(box_of(ends).grown(reach), [&](Point seed, Index k) {
      const double share = std::clamp(dot(seed - ends[0], way) / std::max(square(way), DBL_MIN), 0.0, 1.0);
      if (length((seed - ends[0]) - share * way) >= reach) return;
      throw bad_input(
          fmt::format("{}: --snap may close the {} at ({}, {}) or pass over that point; lower it, or move or "
                      "remove the point",
                      input.name, k < holes ? "hole" : "region", seed.x, seed.y));
    });
  }
}

Zones mark_zones(Mesh& mesh, Editor& editor, const Input& input, const Settings& settings, Job& job) {
  Marker marker(mesh, editor);
  const Elements& elements = input.elements;
  if (elements.corners.empty()) {
    const std::vector<Location> holes = marker.locate(input.holes);
    marker.note_doubts(holes, input.name, "hole", job);
    for (const Location hole : holes) marker.replace(triangle_of(hole.edge), unmarked, outside);
    std::ranges::replace(mesh.zones, unmarked, 0);
  } else {
    const double covered = mark_by_elements(mesh, elements, settings.convex_hull ? 0 : outside);
    if (settings.snap == 0) check_overlap(input, covered);
  }
  const ZoneTable& table = elements.table;
  Zones zones{table,
              std::vector<double>(table.width > 0 ? table.attributes.size() / table.width : 1, INFINITY)};
  if (!input.regions.empty()) mark_regions(mesh, marker, input, zones, job);
  return zones;
}

}  // namespace rankwise::refine
