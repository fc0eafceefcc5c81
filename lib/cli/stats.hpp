#pragma once

#include <string>

#include "job/job.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise {

/// Collective. The JSON of the --stats file on rank 0, and an empty string elsewhere.
std::string collect_stats(const Communicator& comm, const Job& job);

}  // namespace rankwise
