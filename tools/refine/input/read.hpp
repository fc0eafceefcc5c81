#pragma once

#include "io/table/schema.hpp"
#include "refine/input/input.hpp"
#include "refine/team.hpp"

namespace rankwise::refine {

struct Source {
  std::string path = "-";
  TableOptions table;
  std::vector<std::string> columns;
};

/// The file beside `path` with another extension. It ends in .gz if `path` does.
std::string sibling_of(const std::string& path, const std::string& extension);

/// Collective, and errors are agreed. Adds the paths of the other files that it reads.
Input read_input(const Team& team, const Source& source, std::vector<std::string>& side_files);

}  // namespace rankwise::refine
