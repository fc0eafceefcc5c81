// Scans of a sequence that is spread over the ranks in order: each rank folds its part, the totals are
// scanned across ranks, and each rank scans its part from the carry it received (Blelloch, "Prefix sums and
// their applications", 1990).
//
// All functions here are collective and take O(log ranks) messages a rank. The bracketing depends on the rank
// count, so only an exactly associative operator gives the same result at every count; floating-point
// addition is not one. An operator must not throw.
#pragma once

#include <functional>
#include <span>

#include "rankwise/collectives.hpp"
#include "rankwise/messages.hpp"
#include "rankwise/operators.hpp"
#include "rankwise/wire.hpp"

namespace rankwise {

/// How the ranks' totals are scanned.
enum class Collective {
  mpi,        ///< MPI_Exscan with a custom MPI_Op. Values of varying size go by `hypercube` instead.
  hypercube,  ///< each rank exchanges with the ranks that differ from it in one bit
  shift,      ///< each rank sends to the ranks 1, 2, 4, ... places to its right
};

namespace detail {

/// An operator on packed values.
struct PackedOperator {
  std::function<Bytes(std::span<const std::byte>, std::span<const std::byte>)> combine;
  Bytes identity;
  bool commutative = false;
  bool fixed_size = false;
};

Bytes exclusive_scan(const Communicator& comm, Bytes value, const PackedOperator& op, Collective collective);

}  // namespace detail

/// The values of all lower ranks, combined in rank order. Rank 0 gets the identity.
template <Operator Op>
ValueOf<Op> exclusive_scan(const Communicator& comm, const ValueOf<Op>& value, const Op& op,
                           Collective collective = Collective::mpi) {
  using Value = ValueOf<Op>;
  const auto combine = [&op](std::span<const std::byte> a, std::span<const std::byte> b) {
    return pack(op(unpack<Value>(a), unpack<Value>(b)));
  };
  const detail::PackedOperator packed{combine, pack(op.identity()), Commutative<Op>, FixedSize<Op>};
  return unpack<Value>(detail::exclusive_scan(comm, pack(value), packed, collective));
}

/// The values of all lower ranks and this one, combined in rank order.
template <Operator Op>
ValueOf<Op> inclusive_scan(const Communicator& comm, const ValueOf<Op>& value, const Op& op,
                           Collective collective = Collective::mpi) {
  return op(exclusive_scan(comm, value, op, collective), value);
}

/// Replaces each of this rank's `values` with the combination of everything before it in the sequence.
template <Operator Op>
void exclusive_scan_in_place(const Communicator& comm, std::span<ValueOf<Op>> values, const Op& op,
                             Collective collective = Collective::mpi) {
  ValueOf<Op> carry = exclusive_scan(comm, fold(values, op), op, collective);
  for (auto& value : values) value = std::exchange(carry, op(carry, value));
}

/// Replaces each of this rank's `values` with the combination of everything up to it in the sequence.
template <Operator Op>
void inclusive_scan_in_place(const Communicator& comm, std::span<ValueOf<Op>> values, const Op& op,
                             Collective collective = Collective::mpi) {
  ValueOf<Op> carry = exclusive_scan(comm, fold(values, op), op, collective);
  for (auto& value : values) value = carry = op(carry, value);
}

/// Runs `step`, which changes `state`, on each rank in turn, and leaves the last state on all. It serves what
/// is not associative, and its time grows with the rank count.
template <class State, class Step>
void relay(const Communicator& comm, State& state, Step step) {
  const int last = comm.size() - 1;
  if (!comm.is_root()) state = receive<State>(comm, comm.rank() - 1);
  step();
  if (comm.rank() < last) send(comm, comm.rank() + 1, state);
  broadcast(comm, state, last);
}

}  // namespace rankwise
