// How triangles move between patches. They are cut out as pieces, and those of one cell are joined into a new
// patch. An edge that was cut remembers its old address and its twin's, by which the two find each other
// again.
#pragma once

#include "refine/geometry/cells.hpp"
#include "refine/patches/patches.hpp"

namespace rankwise::refine {

/// An edge whose twin is not in the same piece, or is behind a wall.
struct Port {
  Address now;
  Index segment;
  Address old;
  Address twin;  ///< in the patch `none` on the boundary

  /// Equal for twins.
  Address meeting_place() const { return old.key() < twin.key() ? old : twin; }
};

struct Piece {
  Index target = 0;
  Index source = 0;
  Mesh mesh;  ///< without walls
  std::vector<Port> ports;

  auto fields() { return std::tie(target, source, mesh, ports); }
};

/// Removes the `taken` triangles, and adds a piece for each cell with the centroid of one. Cell 0 is for the
/// patch `first_target`.
void cut(Patch& patch, Index id, std::span<const Index> taken, const Cells& cells, Index first_target,
         std::vector<Piece>& pieces);

/// Replaces the mesh, and empties the pieces. Returns a port for each of the mesh's first walls, which are
/// its borders.
std::vector<Port> join(std::span<Piece> pieces, Mesh& mesh);

/// Collective. Tells both sides of each border where the other is `now`.
void relink(const Team& team, Patches& patches, std::vector<Port> borders);

}  // namespace rankwise::refine
