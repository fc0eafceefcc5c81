#pragma once

#include "rankwise/communicator.hpp"

namespace rankwise {

/// Among the ranks that share memory.
struct PlaceOnNode {
  int rank = 0;
  int ranks = 1;
};

/// Collective.
PlaceOnNode place_on_node(const Communicator& comm);

/// In bytes, within the limits of the process and of its batch job. Each is the least over the ranks.
struct Memory {
  double of_node = 0;  ///< that one rank could take if the others took little
  double of_rank = 0;  ///< its even share
};

/// Collective.
Memory find_memory(const Communicator& comm);

}  // namespace rankwise
