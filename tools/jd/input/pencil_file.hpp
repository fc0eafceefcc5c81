#pragma once

#include <string>

#include "job/job.hpp"
#include "sparse/pencil.hpp"

namespace rankwise::jd {

/// Each rank has the rows of its `block_range`.
struct Input {
  std::string name;
  std::string mass_name;
  std::int64_t order = 0;  ///< as the user counts it
  bool is_complex = false;
  sparse::PencilRows rows;
};

/// Collective. Refuses an order that cannot be numbered, or whose vectors alone would not fit in memory.
void check_order(const Communicator& comm, const std::string& name, std::int64_t order, bool is_complex);

/// Collective, and errors are agreed. `mass_path` may be empty. Both matrices must be Hermitian but for
/// rounding, which is averaged out.
Input read_pencil(const Communicator& comm, Job& job, const std::string& path, const std::string& mass_path);

}  // namespace rankwise::jd
