// Delaunay refinement of one patch (Ruppert, 1995; Shewchuk, "Delaunay refinement algorithms for triangular
// mesh generation", 2002). A bad triangle gets a point at its off-centre (Üngör, "Off-centers", 2004), unless
// that point would lie beyond a segment or in its diametral lens, when the segment is split instead.
#pragma once

#include "refine/mesh/quality.hpp"
#include "refine/worklist/for_each.hpp"

namespace rankwise::refine {

/// `cells` takes the shortest edge first, on one thread. The others speculate on several.
enum class Schedule { cells, stack, queue, random };

struct Assignment {
  Index most_points;  ///< to add
  bool only_splits_walls = false;
  Schedule schedule = Schedule::cells;
  int threads = 1;
  double work = 0;  ///< the triangles that it is expected to have
};

struct Flaw {
  Index triangle;
  Excuse excuse;
};

/// The bad triangles that are left.
struct Leftovers {
  std::vector<Index> waiting;  ///< for points or for a border to move, with the triangles at that border
  std::vector<Flaw> flaws;     ///< which no point can mend
};

std::vector<Index> find_bad_triangles(const Mesh& mesh, const Quality& quality);

Tally refine(Mesh& mesh, const Quality& quality, const Assignment& assignment, Leftovers& leftovers);

}  // namespace rankwise::refine
