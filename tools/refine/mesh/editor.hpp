// Changes to a constrained Delaunay triangulation inside its frame. An edge is forced in by flipping those
// that cross it (Sloan, "A fast algorithm for generating constrained Delaunay triangulations", 1993), and
// flips then restore the Delaunay property (Lawson, "Software for C1 surface interpolation", 1977).
#pragma once

#include <random>

#include "refine/mesh/delaunay.hpp"

namespace rankwise::refine {

class Editor {
 public:
  explicit Editor(Mesh& mesh);

  /// The edge from `a` to `b`, or `none`.
  Edge find(Index a, Index b) const;

  /// The search starts where the last one ended, or at the vertex `near`.
  Location locate(Point point, Index near = none);

  /// How far a straight line gets.
  struct Reach {
    Index vertex = none;  ///< the first that is exactly on it
    Edge crossed = none;  ///< or else the first wall in its way, from its right to its left
  };

  /// Makes the line from `a` towards `b` an edge as far as the first vertex on it, unless a wall comes first.
  /// The mesh is Delaunay again once that edge is a wall and `settle` has been called.
  Reach force(Index a, Index b);

  /// Makes a wall an ordinary edge, to be settled.
  void release(Edge edge);
  void settle();

  /// As `dig_or_merge`, but adds the vertex if there is none. Its attributes are left unset.
  Index insert(Point point, Location location, const Tolerance& tolerance);

 private:
  using Ends = std::array<Index, 2>;

  Edge turn(Edge leaving) const { return mesh_.twin(previous(leaving)); }
  int side(Index a, Index b, Index vertex) const {
    return orientation(mesh_.point(a), mesh_.point(b), mesh_.point(vertex));
  }
  void note_corners(Index triangle);
  void flip(Edge edge);
  Reach trace(Index a, Index b);
  bool try_to_clear(Ends line, Ends& ends);

  Mesh& mesh_;
  Buffer<Edge> leaving_;  ///< an edge from each vertex
  std::vector<Index> unsettled_;
  std::vector<Ends> crossing_;
  Cavity cavity_;
  Index last_ = 0;
  std::minstd_rand random_;
};

}  // namespace rankwise::refine
