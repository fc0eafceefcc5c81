#pragma once

#include "jd/input/pencil_file.hpp"

namespace rankwise::jd {

/// Collective. Throws `bad_input`, naming a row, unless the input's mass matrix is positive definite.
void check_mass(const Communicator& comm, const Input& input);

}  // namespace rankwise::jd
