// Finite-difference test problems with Dirichlet boundaries, on grids of N points a side.
#pragma once

#include "jd/input/pencil_file.hpp"

namespace rankwise::jd {

struct Model {
  enum class Kind { hydrogen, laplace2d, laplace3d };

  std::string name;
  Kind kind = Kind::hydrogen;
  std::int64_t side = 0;
};

/// From text such as "hydrogen:32". Throws `bad_input`.
Model parse_model(const std::string& text);

/// Collective.
Input build_model(const Communicator& comm, const Model& model);

}  // namespace rankwise::jd
