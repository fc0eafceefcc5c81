#include "refine/mesh/zones.hpp"

#include <fmt/core.h>

#include "refine/geometry/hilbert.hpp"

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

}  // namespace

Zones mark_zones(Mesh& mesh, Editor& editor, const Input& input, bool fills_hull, Job& job) {
  Marker marker(mesh, editor);
  const Elements& elements = input.elements;
  if (elements.seeds.empty()) {
    const std::vector<Location> holes = marker.locate(input.holes);
    marker.note_doubts(holes, input.name, "hole", job);
    for (const Location hole : holes) marker.replace(triangle_of(hole.edge), unmarked, outside);
  }
  const std::vector<Location> places = marker.locate(elements.seeds);
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (mesh.zones[triangle_of(places[k].edge)] == unmarked)
      marker.replace(triangle_of(places[k].edge), unmarked, elements.zones[k]);
  }
  std::ranges::replace(mesh.zones, unmarked, elements.seeds.empty() || fills_hull ? 0 : outside);

  const ZoneTable& table = elements.table;
  Zones zones{table,
              std::vector<double>(table.width > 0 ? table.attributes.size() / table.width : 1, INFINITY)};
  if (!input.regions.empty()) mark_regions(mesh, marker, input, zones, job);
  return zones;
}

}  // namespace rankwise::refine
