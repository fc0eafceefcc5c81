#include "refine/mesh/delaunay.hpp"

#include <utility>

#include "refine/geometry/hilbert.hpp"

namespace rankwise::refine {
namespace {

void start_with_frame(const Box& box, const Tolerance& tolerance, Mesh& mesh) {
  // Few edges of the hull are missing from a frame so far off.
  const auto [low, high] =
      box.grown(1e6 * std::max({box.extent(), 1e-9 * box.magnitude(), tolerance.to_segment, 1e-40}));
  const std::array corners{low, Point{high.x, low.y}, high, Point{low.x, high.y}};
  for (Index k = 0; k < frame_corners; ++k)
    mesh.vertices.set(k, corners[k], none, 0, std::vector<double>(mesh.vertices.width));
  mesh.triangles[0].corners = {1, 2, 0};
  mesh.triangles[1].corners = {3, 0, 2};
  mesh.attach(edge_of(0, 0), edge_of(1, 0));
  for (const Edge edge : {edge_of(0, 1), edge_of(0, 2), edge_of(1, 1), edge_of(1, 2)})
    mesh.add_wall({{edge, none}, none, none});
}

void arrange(const Vertices& given, std::span<const Index> order, Vertices& vertices) {
  vertices.resize_named(frame_corners + order.size(), given.width);
  Index vertex = frame_corners;
  for (const Index source : order)
    vertices.set(vertex++, given.points[source], none, given.names[source], given.attributes_of(source));
}

void keep_least_name(Vertices& vertices, Index kept, Index other) {
  if (vertices.points[kept] != vertices.points[other] || vertices.names[kept] < vertices.names[other]) return;
  vertices.names[kept] = vertices.names[other];
  std::ranges::copy(vertices.attributes_of(other), vertices.attributes.data() + kept * vertices.width);
}

}  // namespace

[[gnu::flatten]] void triangulate(const Vertices& given, const Tolerance& tolerance,
                                  std::span<const char> is_pinned, Triangulation& result) {
  Mesh& mesh = result.mesh;
  const Buffer<Index> order = hilbert_order(given.points);
  arrange(given, order, mesh.vertices);
  mesh.triangles.resize(2 + 2 * order.size());
  mesh.zones.clear();
  mesh.walls.clear();
  start_with_frame(box_of(given.points), tolerance, mesh);
  result.places.resize(order.size());
  result.merged = 0;

  Cavity cavity;
  Index slots = 2;
  const Tolerance exact;
  const auto insert = [&](std::size_t k) {
    const auto vertex = static_cast<Index>(frame_corners + k);
    const Point point = mesh.point(vertex);
    const Location location =
        walk(mesh, point, edge_of(slots - 1, 0), [&](Edge edge) { return mesh.across(edge); });
    const Index kept = dig_or_merge(
        mesh, point, location, !is_pinned.empty() && is_pinned[order[k]] != 0 ? exact : tolerance, cavity);
    result.places[order[k]] = kept == none ? vertex : kept;
    if (kept == none) {
      cavity.fill(mesh, vertex, std::exchange(slots, slots + 2));
    } else {
      keep_least_name(mesh.vertices, kept, vertex);
      ++result.merged;
    }
  };
  // Each round takes every so many points along the curve, which spreads them more evenly than chance would.
  constexpr std::size_t growth = 4;
  std::size_t stride = 1;
  while (stride * growth <= order.size()) stride *= growth;
  for (; stride > 0; stride /= growth) {
    for (std::size_t k = 1; k * stride <= order.size(); ++k) {
      if (k % growth != 0) insert(k * stride - 1);
    }
  }
  mesh.triangles.resize(slots);
}

}  // namespace rankwise::refine
