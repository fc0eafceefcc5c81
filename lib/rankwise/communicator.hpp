#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace rankwise {

/// A private duplicate of an MPI communicator. A failing MPI call aborts the job, as is MPI's default.
class Communicator {
 public:
  /// Collective. Transfers are cut into pieces of `chunk_bytes`, because MPI's counts are `int`.
  explicit Communicator(MPI_Comm parent = MPI_COMM_WORLD, int chunk_bytes = 1 << 30);
  ~Communicator();
  Communicator(Communicator&& other) noexcept;
  Communicator& operator=(Communicator&& other) noexcept;

  /// Collective. The same ranks, numbered from last to first. What it sends is counted here too.
  Communicator reversed() const;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  MPI_Comm handle() const { return handle_; }
  std::size_t chunk_bytes() const { return chunk_bytes_; }

  /// The payload that this rank has handed to MPI for other ranks. A collective counts its input once.
  std::uint64_t bytes_sent() const { return *bytes_sent_; }
  void count_sent(std::uint64_t bytes) const { *bytes_sent_ += size_ > 1 ? bytes : 0; }

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  std::size_t chunk_bytes_ = 0;
  std::shared_ptr<std::uint64_t> bytes_sent_;
};

}  // namespace rankwise
