#pragma once

#include "exact/number_stream.hpp"
#include "io/table/writer.hpp"

namespace rankwise::recur {

struct Request {
  std::vector<std::string> coefficients;
  std::vector<std::string> start;
  std::optional<std::int64_t> count;
  std::optional<std::uint64_t> nth;
  ColumnSource forcing;
  std::optional<std::uint64_t> modulus;
  bool as_float = false;
};

/// Collective. Writes the terms that were asked for.
void write_terms(const Communicator& comm, Job& job, const Request& request, TableFormat format,
                 OrderedOutput& output);

}  // namespace rankwise::recur
