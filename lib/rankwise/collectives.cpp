// MPI's blocking collectives spin, so each one here first meets the other ranks at a barrier that sleeps.
#include "rankwise/collectives.hpp"

#include <algorithm>
#include <numeric>

#include "rankwise/messages.hpp"

namespace rankwise {
namespace {

/// Collective, and all ranks give the same size.
void broadcast_in_chunks(const Communicator& comm, Bytes& bytes, int root) {
  for (std::size_t offset = 0; offset < bytes.size(); offset += comm.chunk_bytes()) {
    const std::size_t length = std::min(bytes.size() - offset, comm.chunk_bytes());
    MPI_Bcast(bytes.data() + offset, static_cast<int>(length), MPI_BYTE, root, comm.handle());
  }
}

/// Collective, for messages that together fit one chunk.
void all_gather_at_once(const Communicator& comm, std::vector<Bytes>& messages, std::size_t total) {
  std::vector<int> counts(messages.size());
  std::vector<int> offsets(messages.size());
  std::ranges::transform(messages, counts.begin(), [](const Bytes& m) { return static_cast<int>(m.size()); });
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  Bytes joined(total);
  MPI_Allgatherv(messages[comm.rank()].data(), counts[comm.rank()], MPI_BYTE, joined.data(), counts.data(),
                 offsets.data(), MPI_BYTE, comm.handle());
  for (int rank = 0; rank < comm.size(); ++rank) {
    std::copy_n(joined.begin() + offsets[rank], counts[rank], messages[rank].begin());
  }
}

}  // namespace

bool barrier(const Communicator& comm, std::chrono::nanoseconds limit) {
  if (comm.size() == 1) return true;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(comm.handle(), &request);
  return wait_for({&request, 1}, limit);
}

void sum_over_ranks(const Communicator& comm, std::span<double> values) {
  if (comm.size() == 1) return;
  comm.count_sent(values.size_bytes());
  const std::size_t most = std::max<std::size_t>(comm.chunk_bytes() / sizeof(double), 1);
  for (std::size_t first = 0; first < values.size(); first += most) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &values[first], static_cast<int>(std::min(values.size() - first, most)),
                   MPI_DOUBLE, MPI_SUM, comm.handle(), &request);
    wait_for({&request, 1});
  }
}

void broadcast_bytes(const Communicator& comm, Bytes& bytes, int root) {
  barrier(comm);
  std::uint64_t size = bytes.size();
  MPI_Bcast(&size, 1, MPI_UINT64_T, root, comm.handle());
  bytes.resize(size);
  if (comm.rank() == root) comm.count_sent(size);
  broadcast_in_chunks(comm, bytes, root);
}

std::vector<Bytes> gather_bytes(const Communicator& comm, Bytes mine, int root) {
  if (comm.rank() != root) {
    send_bytes(comm, root, mine);
    return {};
  }
  std::vector<Bytes> messages(comm.size());
  messages[root] = std::move(mine);
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (rank != root) messages[rank] = receive_bytes(comm, rank);
  }
  return messages;
}

std::vector<Bytes> all_gather_bytes(const Communicator& comm, const Bytes& mine) {
  barrier(comm);
  std::vector<std::uint64_t> sizes(comm.size());
  sizes[comm.rank()] = mine.size();
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, sizes.data(), 1, MPI_UINT64_T, comm.handle());
  comm.count_sent(mine.size());

  std::vector<Bytes> messages(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank)
    messages[rank] = rank == comm.rank() ? mine : Bytes(sizes[rank]);
  const std::uint64_t total = std::reduce(sizes.begin(), sizes.end());
  if (total <= comm.chunk_bytes()) {
    all_gather_at_once(comm, messages, total);
  } else {
    for (int rank = 0; rank < comm.size(); ++rank) broadcast_in_chunks(comm, messages[rank], rank);
  }
  return messages;
}

Range place_in_order(const Communicator& comm, std::int64_t count, std::int64_t& end) {
  const std::vector<std::int64_t> counts = all_gather(comm, count);
  const std::int64_t begin = std::reduce(counts.begin(), counts.begin() + comm.rank(), end);
  end = std::reduce(counts.begin(), counts.end(), end);
  return {begin, begin + count};
}

std::vector<Bytes> all_to_all_bytes(const Communicator& comm, std::vector<Bytes> outgoing) {
  if (std::ssize(outgoing) != comm.size()) throw std::invalid_argument("all_to_all needs one entry per rank");
  barrier(comm);
  std::vector<Bytes> incoming(comm.size());
  incoming[comm.rank()] = std::move(outgoing[comm.rank()]);
  Outbox outbox(comm);
  for (int distance = 1; distance < comm.size(); ++distance) {
    const int destination = (comm.rank() + distance) % comm.size();
    outbox.post_bytes(destination, std::move(outgoing[destination]));
  }
  for (int distance = 1; distance < comm.size(); ++distance) {
    const int source = (comm.rank() + comm.size() - distance) % comm.size();
    incoming[source] = receive_bytes(comm, source);
  }
  return incoming;
}

}  // namespace rankwise
