// Typed collectives for values of any size (see wire.hpp). Every rank of the communicator must make the same
// calls in the same order. Ranks that arrive early sleep.
#pragma once

#include <chrono>
#include <vector>

#include "rankwise/communicator.hpp"
#include "rankwise/error.hpp"
#include "rankwise/operators.hpp"
#include "rankwise/partition.hpp"
#include "rankwise/wire.hpp"

namespace rankwise {

/// Waits for all ranks. If `limit` passes first it returns false, and the job can only be aborted.
bool barrier(const Communicator& comm, std::chrono::nanoseconds limit = std::chrono::nanoseconds::max());

void broadcast_bytes(const Communicator& comm, Bytes& bytes, int root);
std::vector<Bytes> gather_bytes(const Communicator& comm, Bytes mine, int root);
std::vector<Bytes> all_gather_bytes(const Communicator& comm, const Bytes& mine);
std::vector<Bytes> all_to_all_bytes(const Communicator& comm, std::vector<Bytes> outgoing);

namespace detail {

template <class T>
std::vector<T> unpack_each(std::vector<Bytes> messages) {
  std::vector<T> values;
  values.reserve(messages.size());
  for (Bytes& message : messages) values.push_back(unpack<T>(Bytes(std::move(message))));
  return values;
}

}  // namespace detail

/// Overwrites `value` with that of `root`.
template <class T>
void broadcast(const Communicator& comm, T& value, int root = 0) {
  Bytes bytes = comm.rank() == root && comm.size() > 1 ? pack(value) : Bytes();
  broadcast_bytes(comm, bytes, root);
  if (comm.rank() != root) value = unpack<T>(bytes);
}

/// Runs `work` on rank 0 alone, and gives every rank its result or its error.
template <class Work>
auto on_root(const Communicator& comm, Work work) {
  auto result = agree(comm, [&] { return comm.is_root() ? work() : decltype(work())(); });
  broadcast(comm, result);
  return result;
}

/// Every rank's value, in rank order, on `root`. The other ranks get an empty vector.
template <class T>
std::vector<T> gather(const Communicator& comm, const T& value, int root = 0) {
  return detail::unpack_each<T>(gather_bytes(comm, pack(value), root));
}

/// Every rank's value, in rank order, on every rank.
template <class T>
std::vector<T> all_gather(const Communicator& comm, const T& value) {
  return detail::unpack_each<T>(all_gather_bytes(comm, pack(value)));
}

/// Where this rank's `count` items go when all ranks append theirs in order at `end`, which moves past them.
Range place_in_order(const Communicator& comm, std::int64_t count, std::int64_t& end);

/// Sends `outgoing[r]` to rank r, and returns what each rank sent here. A rank's own entry is only moved.
template <class T>
std::vector<T> all_to_all(const Communicator& comm, std::vector<T> outgoing) {
  T own = std::exchange(outgoing.at(comm.rank()), T{});
  std::vector<Bytes> messages;
  messages.reserve(outgoing.size());
  for (T& value : outgoing) messages.push_back(pack(std::exchange(value, T{})));
  std::vector<T> incoming = detail::unpack_each<T>(all_to_all_bytes(comm, std::move(messages)));
  incoming[comm.rank()] = std::move(own);
  return incoming;
}

/// Replaces each of `values` with its sum over the ranks. Unlike `all_reduce`, it costs a rank no more as
/// ranks are added, but MPI chooses the order of the additions.
void sum_over_ranks(const Communicator& comm, std::span<double> values);

/// Whether `holds` is true on any rank.
inline bool on_any_rank(const Communicator& comm, bool holds) {
  return std::ranges::max(all_gather(comm, holds ? 1 : 0)) != 0;
}

/// All ranks' values combined from left to right, with the same result on every rank. Meant for small values:
/// each rank receives them all.
template <Operator Op>
ValueOf<Op> all_reduce(const Communicator& comm, const ValueOf<Op>& value, const Op& op) {
  return fold(all_gather(comm, value), op);
}

}  // namespace rankwise
