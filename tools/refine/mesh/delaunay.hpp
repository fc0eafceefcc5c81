// The Delaunay triangulation by insertion, in rounds that are each sorted along a Hilbert curve (Amenta, Choi
// and Rote, "Incremental constructions con BRIO", 2003).
#pragma once

#include "refine/mesh/cavity.hpp"
#include "refine/mesh/tolerance.hpp"
#include "refine/mesh/walk.hpp"

namespace rankwise::refine {

/// The mesh's first vertices are the corners of a frame around the others.
constexpr Index frame_corners = 4;

struct Triangulation {
  Mesh mesh;
  Buffer<Index> places;  ///< in the mesh, of each given vertex or of the one that it was merged with
  std::int64_t merged = 0;
};

/// A vertex that `is_pinned` stays however near it is to another. Equal ones keep the least name.
void triangulate(const Vertices& given, const Tolerance& tolerance, std::span<const char> is_pinned,
                 Triangulation& result);

/// Digs the cavity for a point at a `location` that is not on a wall, unless a vertex stands for it. Returns
/// that vertex, or `none`.
inline Index dig_or_merge(const Mesh& mesh, Point point, Location location, const Tolerance& tolerance,
                          Cavity& cavity) {
  if (location.kind == Location::at_apex) return mesh.apex(location.edge);
  cavity.dig(mesh, point, triangle_of(location.edge), [](Index) { return true; });
  double least = INFINITY;
  for (const Cavity::Rim& rim : cavity.rim()) least = std::min(least, rim.spoke.square);
  if (least > tolerance.to_segment * tolerance.to_segment) [[likely]]
    return none;
  const auto found = std::ranges::find_if(
      cavity.rim(), [&](const Cavity::Rim& rim) { return tolerance.joins(rim.spoke.way); });
  return found != cavity.rim().end() ? found->vertex : none;
}

}  // namespace rankwise::refine
