// Triangle's .node, .poly, .ele and .area. Points are shared by the ranks, and all else goes to rank 0.
#pragma once

#include "refine/input/input.hpp"
#include "refine/input/records.hpp"

namespace rankwise::refine {

/// Collective. Sets the input's points from the start of the file, and returns the rest to rank 0.
Cursor read_points(const Team& team, SharedInput& file, Input& input);

/// The segments, holes and regions of a .poly file.
void read_outline(Cursor& rows, Input& input);

/// An earlier mesh's triangles.
struct ElementList {
  std::vector<std::array<Index, 3>> corners;
  std::vector<double> numbers;
  ZoneTable attributes;
  std::vector<double> caps;  ///< empty without a .area file
};

ElementList read_elements(Cursor& rows, const Input& input);
void read_caps(Cursor& rows, ElementList& elements);

}  // namespace rankwise::refine
