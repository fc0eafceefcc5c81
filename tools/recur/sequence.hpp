#pragma once

#include <memory>

#include "exact/columns.hpp"
#include "recur/recurrence.hpp"

namespace rankwise::recur {

/// The terms of a recurrence in one kind of number, round by round.
class Sequence {
 public:
  virtual ~Sequence() = default;

  /// How many terms a rank should take in the next round. All ranks give the same answer.
  virtual std::int64_t terms_at_once() const { return 1 << 15; }
  /// What each rank's count must be a multiple of, until the last round.
  virtual std::int64_t block() const { return 1; }

  /// Collective. This rank's `count` terms of the next round, from f_k on. `forcing` is empty or as long.
  virtual void advance(std::int64_t count, NumberColumn forcing, bool is_forced) = 0;

  /// Makes one term of the recurrence without forcing, on this rank alone. It may throw.
  virtual void jump_to(std::uint64_t index) = 0;

  // These give terms as they are to be written, and may throw on this rank alone.

  /// Some of f_0 to f_(k-1).
  virtual Batch start(Range terms) const = 0;
  /// What the last `advance` or `jump_to` made, less the first `skipped`.
  virtual Batch take_terms(std::int64_t skipped) = 0;
};

/// A far term comes from the recurrence `as_written`, whose fractions are not rounded.
std::unique_ptr<Sequence> real_sequence(const Communicator& comm, Recurrence<double> recurrence,
                                        Recurrence<Rational> as_written);
std::unique_ptr<Sequence> modular_sequence(const Communicator& comm, Recurrence<ulong> recurrence,
                                           std::uint64_t modulus);
std::unique_ptr<Sequence> integer_sequence(const Communicator& comm, Recurrence<Integer> recurrence,
                                           TableFormat format);

}  // namespace rankwise::recur
