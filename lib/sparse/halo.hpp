#pragma once

#include <mpi.h>

#include "dense/strip.hpp"
#include "io/large_array.hpp"
#include "rankwise/communicator.hpp"
#include "sparse/pattern.hpp"

namespace rankwise::sparse {

/// Fetches the rows of a strip that this rank's part of a matrix refers to and other ranks own. A row is one
/// cache line, of any type. Only neighbours talk, but all ranks must make the same calls.
class Halo {
 public:
  /// `wanted` ascends. `owned` is this rank's range, and the ranks' ranges ascend too.
  Halo(const Communicator& comm, Range owned, std::vector<Index> wanted);

  const std::vector<Index>& wanted() const { return wanted_; }

  void start(const void* own_lines);

  /// The wanted lines, until the next start.
  template <class T>
  const T* finish() {
    wait();
    return reinterpret_cast<const T*>(incoming_.data());
  }

 private:
  struct Line {
    std::byte bytes[sizeof(double) * dense::strip_width];
  };

  struct Neighbour {
    int rank;
    Range received;
    Range sent;
  };

  void wait();

  const Communicator& comm_;
  std::vector<Index> wanted_;
  std::vector<Index> given_;
  std::vector<Neighbour> neighbours_;
  LargeArray<Line> incoming_;
  LargeArray<Line> outgoing_;
  std::vector<MPI_Request> requests_;
};

}  // namespace rankwise::sparse
