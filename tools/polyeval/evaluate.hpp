#pragma once

#include "exact/number_stream.hpp"
#include "io/table/writer.hpp"

namespace rankwise::polyeval {

struct Request {
  ColumnSource coefficients{"-", {}, {}};
  std::vector<std::string> at;
  ColumnSource points;
  std::optional<std::uint64_t> modulus;
  bool as_float = false;
};

/// Collective. Writes the polynomial's value at each point.
void evaluate(const Communicator& comm, Job& job, const Request& request, TableFormat format,
              OrderedOutput& output);

}  // namespace rankwise::polyeval
