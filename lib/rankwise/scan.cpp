// The three ways to scan one value per rank. The shift is the doubling scan of Hillis and Steele, "Data
// parallel algorithms", 1986.
#include "rankwise/scan.hpp"

#include <algorithm>

#include "rankwise/collectives.hpp"
#include "rankwise/messages.hpp"

namespace rankwise::detail {
namespace {

/// An MPI_Op with the datatype of its operands. MPI's callback takes no state, so it finds the operator in a
/// variable that lasts as long as this object.
class CustomOp {
 public:
  CustomOp(const PackedOperator& op, std::size_t value_bytes) {
    current = &op;
    MPI_Type_contiguous(static_cast<int>(value_bytes), MPI_BYTE, &type_);
    MPI_Type_commit(&type_);
    MPI_Op_create(&combine_into_later, op.commutative ? 1 : 0, &handle_);
  }
  ~CustomOp() {
    MPI_Op_free(&handle_);
    MPI_Type_free(&type_);
    current = nullptr;
  }
  CustomOp(const CustomOp&) = delete;
  CustomOp& operator=(const CustomOp&) = delete;

  MPI_Op handle() const { return handle_; }
  MPI_Datatype type() const { return type_; }

 private:
  static void combine_into_later(void* earlier, void* later, int* count, MPI_Datatype* /*type*/) {
    const std::size_t size = current->identity.size();
    for (int i = 0; i < *count; ++i) {
      std::byte* result = static_cast<std::byte*>(later) + i * size;
      const Bytes both =
          current->combine({static_cast<std::byte*>(earlier) + i * size, size}, {result, size});
      std::copy_n(both.begin(), std::min(size, both.size()), result);
    }
  }

  static inline thread_local const PackedOperator* current = nullptr;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  MPI_Op handle_ = MPI_OP_NULL;
};

Bytes scan_by_mpi(const Communicator& comm, const Bytes& value, const PackedOperator& op) {
  if (value.size() != op.identity.size()) {
    throw std::invalid_argument("a value of a fixed-size operator differs in size from its identity");
  }
  barrier(comm);
  const CustomOp custom(op, value.size());
  Bytes prefix(value.size());
  MPI_Exscan(value.data(), prefix.data(), 1, custom.type(), custom.handle(), comm.handle());
  comm.count_sent(value.size());
  return comm.is_root() ? op.identity : prefix;  // MPI leaves rank 0's result undefined
}

/// After the step for one bit, `total` covers this rank's subcube. A rank whose partner does not exist keeps
/// too small a total, but only a rank beyond that partner would add it to a prefix.
Bytes scan_by_hypercube(const Communicator& comm, Bytes total, const PackedOperator& op) {
  Bytes prefix = op.identity;
  Outbox outbox(comm);
  for (std::int64_t bit = 1; bit < comm.size(); bit *= 2) {
    const int partner = comm.rank() ^ static_cast<int>(bit);
    if (partner >= comm.size()) continue;
    outbox.post_bytes(partner, total);
    const Bytes theirs = receive_bytes(comm, partner);
    if (partner < comm.rank()) {
      prefix = op.combine(theirs, prefix);
      total = op.combine(theirs, total);
    } else {
      total = op.combine(total, theirs);
    }
  }
  return prefix;
}

/// Before the step at `distance`, `total` covers that many ranks, ending with this one.
Bytes scan_by_shift(const Communicator& comm, Bytes total, const PackedOperator& op) {
  Bytes prefix = op.identity;
  Outbox outbox(comm);
  for (std::int64_t distance = 1; distance < comm.size(); distance *= 2) {
    if (comm.rank() + distance < comm.size())
      outbox.post_bytes(static_cast<int>(comm.rank() + distance), total);
    if (comm.rank() < distance) continue;
    const Bytes earlier = receive_bytes(comm, static_cast<int>(comm.rank() - distance));
    prefix = op.combine(earlier, prefix);
    total = op.combine(earlier, total);
  }
  return prefix;
}

}  // namespace

Bytes exclusive_scan(const Communicator& comm, Bytes value, const PackedOperator& op, Collective collective) {
  if (collective == Collective::shift) return scan_by_shift(comm, std::move(value), op);
  if (collective == Collective::mpi && op.fixed_size && op.identity.size() <= comm.chunk_bytes()) {
    return scan_by_mpi(comm, value, op);
  }
  return scan_by_hypercube(comm, std::move(value), op);
}

}  // namespace rankwise::detail
