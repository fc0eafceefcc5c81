#include "refine/mesh/editor.hpp"

namespace rankwise::refine {

Editor::Editor(Mesh& mesh) : mesh_(mesh), leaving_(mesh.vertices.size()) {
  for (Index triangle = 0; triangle < mesh.slots(); ++triangle) note_corners(triangle);
}

void Editor::note_corners(Index triangle) {
  for (Index k = 0; k < 3; ++k) leaving_[mesh_.from(edge_of(triangle, k))] = edge_of(triangle, k);
}

/// It turns about both ends at once, as one may have very many edges.
Edge Editor::find(Index a, Index b) const {
  Edge from_a = leaving_[a];
  Edge from_b = leaving_[b];
  do {
    if (mesh_.to(from_a) == b) return from_a;
    if (mesh_.to(from_b) == a) return mesh_.twin(from_b);
    // About a corner of the frame, the turn starts again from the other edge of the frame.
    for (Edge* edge : {&from_a, &from_b}) {
      if (const Edge after = turn(*edge); after != none) {
        *edge = after;
      } else {
        while (mesh_.twin(*edge) != none) *edge = next(mesh_.twin(*edge));
      }
    }
  } while (from_a != leaving_[a] && from_b != leaving_[b]);
  return none;
}

/// Walls can send a walk round in circles, so now and then it starts again from another edge.
Location Editor::locate(Point point, Index near) {
  constexpr int mean_steps = 64;
  if (near != none) last_ = triangle_of(leaving_[near]);
  for (;;) {
    const Location location = walk(mesh_, point, edge_of(last_, random_() % 3), [&](Edge edge) {
      return random_() % mean_steps != 0 ? mesh_.twin(edge) : none;
    });
    last_ = triangle_of(location.edge);
    if (location.kind != Location::beyond_edge) return location;
  }
}

void Editor::flip(Edge edge) {
  const Edge twin = mesh_.across(edge);
  const Index left = triangle_of(edge);
  const Index right = triangle_of(twin);
  const std::array outer{mesh_.across(next(twin)), mesh_.across(previous(edge)), mesh_.across(next(edge)),
                         mesh_.across(previous(twin))};
  const std::array corners{mesh_.apex(edge), mesh_.from(edge), mesh_.apex(twin), mesh_.to(edge)};
  mesh_.triangles[left].corners = {corners[0], corners[1], corners[2]};
  mesh_.triangles[right].corners = {corners[2], corners[3], corners[0]};
  mesh_.attach(edge_of(left, 0), outer[0]);
  mesh_.attach(edge_of(left, 2), outer[1]);
  mesh_.attach(edge_of(right, 0), outer[2]);
  mesh_.attach(edge_of(right, 2), outer[3]);
  mesh_.attach(edge_of(left, 1), edge_of(right, 1));
  for (const Index triangle : {left, right}) {
    note_corners(triangle);
    unsettled_.push_back(triangle);
  }
}

void Editor::settle() {
  while (!unsettled_.empty()) {
    const Index triangle = unsettled_.back();
    unsettled_.pop_back();
    const auto [a, b, c] = mesh_.points_of(triangle);
    for (Index k = 0; k < 3; ++k) {
      const Index other = mesh_.across(edge_of(triangle, k));
      if (is_wall(other) || !in_circle(a, b, c, mesh_.point(mesh_.apex(other)))) continue;
      flip(edge_of(triangle, k));
      break;
    }
  }
}

void Editor::release(Edge edge) {
  const Edge twin = mesh_.twin(edge);
  mesh_.wall(mesh_.across(edge)).sides = {none, none};
  mesh_.attach(edge, twin);
  unsettled_.push_back(triangle_of(edge));
}

/// Lists the edges that cross the line.
Editor::Reach Editor::trace(Index a, Index b) {
  crossing_.clear();
  Edge edge = leaving_[a];
  for (;; edge = turn(edge)) {
    const Index end = mesh_.to(edge);
    const int first_side = side(a, b, end);
    if (first_side == 0 && (mesh_.point(a) < mesh_.point(end)) == (mesh_.point(a) < mesh_.point(b)))
      return {.vertex = end};
    if (first_side < 0 && side(a, b, mesh_.apex(edge)) > 0) break;
  }
  for (edge = next(edge); !is_wall(mesh_.across(edge));) {
    crossing_.push_back({mesh_.from(edge), mesh_.to(edge)});
    const Edge twin = mesh_.across(edge);
    const int apex_side = side(a, b, mesh_.apex(twin));
    if (apex_side == 0) return {.vertex = mesh_.apex(twin)};
    edge = apex_side > 0 ? next(twin) : previous(twin);
  }
  return {.crossed = edge};
}

/// Returns whether the edge, which may now have other ends, still crosses the line.
bool Editor::try_to_clear(Ends line, Ends& ends) {
  const Edge edge = find(ends[0], ends[1]);
  const Ends other{mesh_.apex(edge), mesh_.apex(mesh_.across(edge))};
  const auto parts = [&](Ends first, Ends second) {
    return side(first[0], first[1], second[0]) * side(first[0], first[1], second[1]) < 0;
  };
  // Chance keeps flips that gain nothing from repeating for ever.
  if (!parts(other, ends) || (parts(line, other) && random_() % 8 == 0)) return true;
  flip(edge);
  return parts(line, ends = other);
}

Editor::Reach Editor::force(Index a, Index b) {
  if (find(a, b) != none) return {.vertex = b};
  const Reach reach = trace(a, b);
  while (reach.crossed == none && !crossing_.empty()) {
    // An edge that goes may free the one before it.
    std::size_t kept = 0;
    for (const Ends ends : crossing_) {
      crossing_[kept++] = ends;
      while (kept > 0 && !try_to_clear({a, b}, crossing_[kept - 1])) --kept;
    }
    crossing_.resize(kept);
  }
  return reach;
}

Index Editor::insert(Point point, Location location, const Tolerance& tolerance) {
  if (const Index kept = dig_or_merge(mesh_, point, location, tolerance, cavity_); kept != none) return kept;
  const Index vertex = mesh_.vertices.size();
  mesh_.vertices.resize(vertex + 1);
  mesh_.vertices.points[vertex] = point;
  mesh_.vertices.sites[vertex] = none;
  leaving_.push_back(none);
  mesh_.triangles.resize(mesh_.slots() + 2);
  cavity_.fill(mesh_, vertex, mesh_.slots() - 2);
  for (const Index triangle : cavity_.slots()) note_corners(triangle);
  return vertex;
}

}  // namespace rankwise::refine
