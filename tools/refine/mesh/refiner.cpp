#include "refine/mesh/refiner.hpp"

#include "refine/mesh/mender.hpp"

namespace rankwise::refine {
namespace {

/// To hold so many new vertices, with their triangles and `walls` in all.
void resize(Mesh& mesh, const Room& room, Index vertices, Index walls) {
  mesh.vertices.resize(room.first_vertex + vertices);
  mesh.triangles.resize(room.first_slot + 2 * std::size_t{vertices});
  if (!mesh.zones.empty()) mesh.zones.resize(mesh.slots());
  mesh.walls.resize(walls);
}

void collect(const Mesh& mesh, const Mender& mender, Leftovers& leftovers) {
  for (const auto& [bad, border, excuse] : mender.set_aside()) {
    if (!bad.is_in(mesh)) continue;
    if (border == none) {
      leftovers.flaws.push_back({bad.slot, excuse});
    } else {
      leftovers.waiting.insert(leftovers.waiting.end(), {bad.slot, triangle_of(mesh.wall(border).sides[0])});
    }
  }
}

/// A square grid on the mesh. A bad triangle's tile is that of its first corner.
auto tiles_for(const Mesh& mesh, double work) {
  constexpr double work_in_tile = 2500;
  const auto side = static_cast<std::size_t>(std::clamp(std::sqrt(work / work_in_tile), 1.0, 64.0));
  const Box box = box_of(mesh.vertices.points);
  const auto tile_of = [&mesh, side, low = box.low,
                        scale = 0.999 * static_cast<double>(side) / box.extent()](BadTriangle bad) {
    const Point at = scale * (mesh.point(bad.first_corner) - low);
    return std::min<std::size_t>(static_cast<int>(at.y) * side + static_cast<int>(at.x), side * side - 1);
  };
  return Tiles<BadTriangle, decltype(tile_of)>(side * side, tile_of);
}

template <class Order, class Grain>
[[gnu::flatten]] Tally refine_by(Order work, Mesh& mesh, const Quality& quality, const Assignment& assignment,
                                 const Grain& grain, Leftovers& leftovers) {
  Room room{mesh.vertices.size(), mesh.slots(), assignment.most_points, 0,
            static_cast<Index>(mesh.walls.size())};
  std::vector<Mender> menders(assignment.threads, Mender(mesh, quality, room, assignment.only_splits_walls));
  for (Index slot = 0; slot < room.first_slot; ++slot) {
    if (mesh.triangles[slot].is_live()) menders.front().examine(slot, work);
  }
  resize(mesh, room, room.most_vertices, room.next_wall + room.most_vertices);
  Tally tally;
  // What rounding has thwarted may succeed once its neighbours are mended.
  for (std::int64_t before = -1; tally.commits > before && room.vertices_taken <= room.most_vertices;) {
    before = tally.commits;
    for (Mender& mender : menders) mender.retry_failures(work);
    tally.add(for_each(work, grain, std::span(menders)));
  }
  resize(mesh, room, std::min(room.vertices_taken, room.most_vertices), room.next_wall);

  for (const Mender& mender : menders) collect(mesh, mender, leftovers);

  while (!work.empty()) {
    if (const BadTriangle bad = work.pop(); bad.is_in(mesh)) leftovers.waiting.push_back(bad.slot);
  }
  return tally;
}

}  // namespace

std::vector<Index> find_bad_triangles(const Mesh& mesh, const Quality& quality) {
  std::vector<Index> bad(mesh.slots());
  std::size_t count = 0;
  for (Index slot = 0; slot < mesh.slots(); ++slot) {
    if (!mesh.triangles[slot].is_live()) continue;
    bad[count] = slot;
    count += quality.is_bad(mesh, slot, shape_of(mesh.points_of(slot))) ? 1 : 0;
  }
  return {bad.data(), bad.data() + count};
}

Tally refine(Mesh& mesh, const Quality& quality, const Assignment& assignment, Leftovers& leftovers) {
  const EachElement each_triangle{mesh.slots() + 2 * std::size_t{assignment.most_points}};
  switch (assignment.schedule) {
    case Schedule::stack:
      return refine_by(Stack<BadTriangle>(), mesh, quality, assignment, each_triangle, leftovers);
    case Schedule::queue:
      return refine_by(Queue<BadTriangle>(), mesh, quality, assignment, each_triangle, leftovers);
    case Schedule::random:
      return refine_by(RandomOrder<BadTriangle>(), mesh, quality, assignment, each_triangle, leftovers);
    default:
      return refine_by(tiles_for(mesh, assignment.work), mesh, quality, assignment, WholeCell(), leftovers);
  }
}

}  // namespace rankwise::refine
