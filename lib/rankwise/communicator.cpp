#include "rankwise/communicator.hpp"

#include <stdexcept>
#include <utility>

namespace rankwise {

Communicator::Communicator(MPI_Comm parent, int chunk_bytes)
    : chunk_bytes_(chunk_bytes), bytes_sent_(std::make_shared<std::uint64_t>(0)) {
  if (chunk_bytes < 1) throw std::invalid_argument("a communicator's chunks must hold at least one byte");
  MPI_Comm_dup(parent, &handle_);
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

Communicator::~Communicator() {
  if (handle_ != MPI_COMM_NULL) MPI_Comm_free(&handle_);
}

Communicator::Communicator(Communicator&& other) noexcept { *this = std::move(other); }

Communicator& Communicator::operator=(Communicator&& other) noexcept {
  std::swap(handle_, other.handle_);
  std::swap(rank_, other.rank_);
  std::swap(size_, other.size_);
  std::swap(chunk_bytes_, other.chunk_bytes_);
  std::swap(bytes_sent_, other.bytes_sent_);
  return *this;
}

Communicator Communicator::reversed() const {
  MPI_Comm split = MPI_COMM_NULL;
  MPI_Comm_split(handle_, 0, size_ - rank_, &split);
  Communicator mirror(split, static_cast<int>(chunk_bytes_));
  MPI_Comm_free(&split);
  mirror.bytes_sent_ = bytes_sent_;
  return mirror;
}

}  // namespace rankwise
