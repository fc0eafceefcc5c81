// Finds a point by stepping over any edge that has it on the far side (Devillers, Pion and Teillaud, "Walking
// in a triangulation", 2002). That always ends unless it passes walls.
#pragma once

#include "refine/geometry/predicates.hpp"
#include "refine/mesh/mesh.hpp"

namespace rankwise::refine {

struct Location {
  enum Kind { inside, on_edge, at_apex, beyond_edge };

  Edge edge;  ///< of the last triangle
  Kind kind;
};

/// `step(edge)` gives the edge's twin, or `none` to end the walk there.
template <class Step>
inline Location walk(const Mesh& mesh, Point point, Edge edge, Step step) {
  int first = orientation(mesh.point(mesh.from(edge)), mesh.point(mesh.to(edge)), point);
  for (Edge exit = first < 0 ? edge : none;; first = 1) {
    if (exit != none) edge = step(exit);
    if (edge == none) return {exit, Location::beyond_edge};
    const Point apex = mesh.point(mesh.apex(edge));
    exit = next(edge);
    const int second = orientation(mesh.point(mesh.to(edge)), apex, point);
    if (second < 0) continue;
    exit = previous(edge);
    const int third = orientation(apex, mesh.point(mesh.from(edge)), point);
    if (third < 0) continue;
    if (first * second * third != 0) [[likely]]
      return {edge, Location::inside};
    if (first == 0 && second * third == 0)
      return {second == 0 ? previous(edge) : next(edge), Location::at_apex};
    if (second == 0 && third == 0) return {edge, Location::at_apex};
    return {first == 0 ? edge : second == 0 ? next(edge) : previous(edge), Location::on_edge};
  }
}

}  // namespace rankwise::refine
