#pragma once

#include <string>

#include "io/table/schema.hpp"
#include "io/table/writer.hpp"

namespace rankwise::batchqr {

/// Exactly one of `shifts` and `values` is given.
struct Request {
  std::string matrix = "-";
  std::string right_sides;
  std::string shifts;
  std::string mass;
  std::string values;
  TableOptions table;
  bool on_gpu = false;
};

/// Collective. Writes the solutions, and returns a message that names the singular systems, if there are any.
std::string solve_systems(const Communicator& comm, Job& job, const Request& request, TableFormat format,
                          OrderedOutput& output);

}  // namespace rankwise::batchqr
