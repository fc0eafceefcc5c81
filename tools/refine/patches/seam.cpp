#include "refine/patches/seam.hpp"

#include <fmt/core.h>

#include "refine/geometry/hull.hpp"
#include "refine/mesh/zones.hpp"

namespace rankwise::refine {
namespace {

using Border = Fringe::Border;

/// Adds the fringes to the points, and returns their borders.
std::vector<Border> add_fringes(std::span<const Fringe> fringes, Vertices& points) {
  std::vector<Border> borders;
  for (const Fringe& fringe : fringes) {
    for (const auto& [ends, in_core] : fringe.borders)
      borders.push_back({{points.size() + ends[0], points.size() + ends[1]}, in_core});
    points.append(fringe.vertices);
  }
  return borders;
}

Error nothing_enclosed(const Input& input, const Settings& settings, const Vertices& points) {
  std::vector<NumberedPoint> numbered;
  for (const Point point : points.points) numbered.push_back({point, 0});
  const std::size_t corners = convex_hull(std::move(numbered)).size();
  const auto because = [&](std::string_view cause) {
    return bad_input(fmt::format("{}: {}", input.name, cause));
  };
  if (corners < 3 || !input.has_outline || (settings.convex_hull && input.holes.empty()))
    return because(
        "the points are collinear, or fewer than three, so they make no triangle; add a point off their "
        "line");
  if (settings.convex_hull) return because("the holes take away the whole hull; enclose each with segments");
  return because(
      input.holes.empty()
          ? "the segments enclose nothing; close the outline, or give --convex-hull"
          : "the segments enclose nothing but holes; close the outline and each hole, or give --convex-hull");
}

/// Each wall beside the domain becomes a segment of the outline.
Outline trace_outline(Mesh& mesh, std::span<const std::int32_t> markers,
                      std::vector<Survey::Corner>& marked_corners) {
  const auto is_inside = [&](Edge edge) { return edge != none && mesh.zones[triangle_of(edge)] != outside; };
  struct Marks {
    Index vertex;
    std::int32_t given = 0;
    std::int32_t implied = 0;
  };
  std::vector<Outline::Side> sides;
  std::vector<Marks> corners;
  auto& sites = mesh.vertices.sites;
  for (std::size_t k = 0; k < mesh.walls.size(); ++k) {
    Wall& wall = mesh.walls[k];
    const auto inner_sides = std::ranges::count_if(wall.sides, is_inside);
    if (inner_sides == 0) continue;
    wall.segment = static_cast<Index>(sides.size());
    const std::int32_t implied = inner_sides == 1 ? 1 : 0;
    const auto corner_at = [&](Index vertex) {
      if (sites[vertex] == none) {
        sites[vertex] = static_cast<Index>(corners.size());
        corners.push_back({vertex});
      }
      Marks& marks = corners[sites[vertex]];
      marks = {vertex, joint_marker(marks.given, markers[k]), marks.implied | implied};
      return sites[vertex];
    };
    sides.push_back({{corner_at(mesh.from(wall.sides[0])), corner_at(mesh.to(wall.sides[0]))},
                     markers[k] != 0 ? markers[k] : implied});
  }
  std::vector<Outline::Corner> places;
  for (const auto& [vertex, given, implied] : corners) {
    places.push_back({mesh.point(vertex), given != 0 ? given : implied});
    sites[vertex] += static_cast<Index>(sides.size());
    if (vertex < mesh.vertices.names.size() && places.back().marker != 0)
      marked_corners.push_back({static_cast<Index>(mesh.vertices.names[vertex]), places.back().marker});
  }
  return {std::move(places), std::move(sides)};
}

double count_capped(const Mesh& mesh, const Domain& domain) {
  double count = 0;
  for (Index slot = 0; slot < mesh.slots(); ++slot) {
    if (mesh.zones[slot] != outside && std::isfinite(domain.zone_caps[mesh.zones[slot]]))
      count += shape_of(mesh.points_of(slot)).area / domain.zone_caps[mesh.zones[slot]];
  }
  double by_elements = 0;
  for (const auto& [corners, centre, cap] : domain.element_caps.elements())
    by_elements += shape_of(corners).area / cap;
  return std::max(count, by_elements);
}

/// Removes what is outside and what the cores hold. The joints' walls are the mesh's last.
std::vector<Joint> carve(Mesh& mesh, const Editor& editor, std::span<const Border> borders,
                         std::span<const Index> places) {
  std::vector<Joint> joints;
  for (const auto& [ends, in_core] : borders) {
    const Edge covered = editor.find(places[ends[0]], places[ends[1]]);
    if (covered == none || is_wall(mesh.across(covered)))
      throw std::logic_error("a core does not fit the seam");
    joints.push_back({in_core, covered, mesh.zones[triangle_of(covered)]});
    mesh.add_wall({{mesh.across(covered), covered}, none, none});
  }
  for (const Joint& joint : joints)
    mesh.flood(triangle_of(joint.in_seam),
               [&](Index slot) { return std::exchange(mesh.zones[slot], outside) != outside; });
  for (Index slot = 0; slot < mesh.slots(); ++slot) {
    if (mesh.zones[slot] == outside) mesh.remove(slot);
  }
  return joints;
}

/// A long segment beside many points has triangles that would span many cells. No point on it is in a core's
/// circles.
void split_long_segments(Mesh& mesh, const Input& input, const Settings& settings, const Domain& domain) {
  const std::int64_t made = mesh.vertices.size() - std::ssize(mesh.vertices.names);
  const std::int64_t allowed = settings.max_points ? *settings.max_points - input.count - made : INT64_MAX;
  if (settings.min_angle == 0 || allowed <= 0) return;
  Leftovers ignored;
  const auto most = static_cast<Index>(std::min<std::int64_t>(allowed, mesh.vertices.size() / 2));
  refine(mesh, Quality(domain, settings.min_angle, INFINITY),
         {.most_points = most, .only_splits_walls = true}, ignored);
}

}  // namespace

Seam make_seam(const Input& input, const Settings& settings, const Tolerance& tolerance, Vertices points,
               std::vector<Segment> segments, std::span<const Fringe> fringes, Job& job) {
  const std::span<const Name> names(points.names);
  for (Segment& segment : segments) {
    for (Index& end : segment.ends) {
      if (end >= names.size() || names[end] != end)
        end = static_cast<Index>(std::ranges::lower_bound(names, end) - names.begin());
    }
  }
  if (settings.snap > 0) check_seeds(input, points.points, segments, settings.snap);
  const std::vector<Border> borders = add_fringes(fringes, points);
  if (points.size() < 3) throw nothing_enclosed(input, settings, points);
  if (points.size() > most_points_in_patch)
    throw bad_input(fmt::format("{}: over {} points are on or beside segments, which is the limit",
                                input.name, most_points_in_patch));
  std::vector<char> is_pinned(points.size());
  for (const Border& border : borders) is_pinned[border.ends[0]] = 1;
  Triangulation triangulation;
  triangulate(points, tolerance, is_pinned, triangulation);
  Mesh& mesh = triangulation.mesh;
  for (Segment& segment : segments)
    segment.ends = {triangulation.places[segment.ends[0]], triangulation.places[segment.ends[1]]};
  Editor editor(mesh);
  const std::vector<std::int32_t> markers = insert_segments(mesh, editor, std::move(segments), tolerance);
  Zones zones = mark_zones(mesh, editor, input, settings, job);
  if (std::ranges::all_of(mesh.zones, [](Index zone) { return zone == outside; }))
    throw nothing_enclosed(input, settings, points);

  std::int64_t merged = triangulation.merged;
  for (const Fringe& fringe : fringes) merged += fringe.merged;
  job.record("merged_points", merged);
  if (merged > 0)
    job.note(fmt::format("{}: merged {} duplicate point{}", input.name, merged, merged > 1 ? "s" : ""));
  job.record("crossings", std::int64_t{mesh.vertices.size()} - std::ssize(mesh.vertices.names));

  Seam seam;
  Survey& survey = seam.survey;
  for (double& cap : zones.caps) cap = std::min(cap, settings.max_area);

  survey.zones = std::move(zones.table);
  survey.domain = {trace_outline(mesh, markers, survey.marked_corners), std::move(zones.caps),
                   ElementCaps(input.elements.caps), DBL_EPSILON / 4 * box_of(points.points).magnitude()};
  survey.capped_triangles = count_capped(mesh, survey.domain);

  const std::size_t first_joint = mesh.walls.size();
  seam.joints = carve(mesh, editor, borders, triangulation.places);
  if (survey.domain.zone_caps.size() == 1) mesh.zones = Buffer<Index>();
  if (!fringes.empty()) split_long_segments(mesh, input, settings, survey.domain);
  for (std::size_t k = 0; k < seam.joints.size(); ++k) {
    Wall& wall = mesh.walls[first_joint + k];
    seam.joints[k].in_seam = wall.sides[0];
    wall.sides[1] = seam.joints[k].in_core.edge;
    wall.patch = seam.joints[k].in_core.patch;
  }
  seam.patch.store(std::move(mesh));
  return seam;
}

}  // namespace rankwise::refine
