#pragma once

#include "refine/patches/rounds.hpp"
#include "refine/patches/seam.hpp"

namespace rankwise::refine {

struct Result {
  Patches patches;
  Survey survey;
  std::string shortfall;  ///< why the mesh is not what was asked for, if it is not
};

/// Collective, and errors are agreed.
Result make_mesh(const Team& team, const Input& input, const Settings& settings);

}  // namespace rankwise::refine
