// All are collective.
#pragma once

#include <map>

#include "refine/output/printer.hpp"

namespace rankwise::refine {

/// Triangle's files. `beside` has the others by their extensions: node, poly and, if they are listed, neigh
/// and edge.
void write_triangle_files(Printer& printer, OrderedOutput& output,
                          std::map<std::string, OrderedOutput>& beside);

void write_gmsh(Printer& printer, OrderedOutput& output);
void write_vtu(Printer& printer, OrderedOutput& output);
void write_svg(Printer& printer, OrderedOutput& output);

/// Gmsh and VTK list a triangle's midpoints along its edges in turn, and not opposite its corners.
inline std::int64_t node_in_turn(const Run& run, std::size_t element, std::size_t k) {
  constexpr std::array<std::size_t, 6> places{0, 1, 2, 5, 3, 4};
  return run.nodes[element * run.width + places[k]];
}

inline Index zone_of(const Run& run, std::size_t element) {
  return run.mesh->zone(triangle_of(run.edges[element]));
}

/// The name of an array of attributes.
inline std::string numbered(const std::string& name, std::size_t k) {
  return k == 0 ? name : name + "_" + std::to_string(k + 1);
}

}  // namespace rankwise::refine
