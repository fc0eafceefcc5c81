#pragma once

#include "treesum/values.hpp"

namespace rankwise::treesum {

enum class Direction { up, down };
enum class Operation { sum, min, max };

/// For each of one rank's nodes.
struct Totals {
  enum class Status : std::uint8_t { known, absent, overflowed };

  LargeArray<std::int64_t> bits;  ///< of an int64 or a double, as the values were
  LargeArray<Status> statuses;
};

/// Collective. A sum is exact, or the exact sum rounded once. `count` is the number of all nodes.
Totals find_totals(const Communicator& comm, const LargeArray<Range>& subtrees, std::int64_t count,
                   Values values, Direction direction, Operation operation);

}  // namespace rankwise::treesum
