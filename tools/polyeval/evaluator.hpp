// A polynomial is a sum of parts, each a shorter polynomial times the power of x at which it starts. So the
// ranks evaluate their own coefficients, and only powers and partial sums travel.
#pragma once

#include <memory>

#include "exact/columns.hpp"

namespace rankwise::polyeval {

/// Coefficients are dealt in multiples of this, which fixes the grouping of floats.
constexpr std::int64_t block_terms = 4096;

/// The values at some points, which every rank has, of a polynomial that arrives in rounds.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  /// Collective. Takes this rank's coefficients of the next round, lowest first.
  virtual void add(NumberColumn coefficients) = 0;

  /// Collective. The values, on rank 0.
  virtual Batch finish() = 0;
};

/// One kind of number. Both ways of evaluating give the same values, to the bit.
class Arithmetic {
 public:
  virtual ~Arithmetic() = default;

  /// For many coefficients, split over the ranks.
  virtual std::unique_ptr<Evaluator> start(const Communicator& comm, NumberColumn points) const = 0;

  /// For many points: keeps a whole polynomial, which `evaluate` then needs no other rank for.
  virtual void hold(NumberColumn coefficients) = 0;
  virtual Batch evaluate(NumberColumn points) const = 0;

  /// How many points of the held polynomial make a good round for one rank.
  virtual std::int64_t points_at_once() const { return 1 << 15; }
};

std::unique_ptr<Arithmetic> real_arithmetic();
std::unique_ptr<Arithmetic> modular_arithmetic(std::uint64_t modulus);
/// It needs the number of `terms` to refuse at once what would not fit in memory.
std::unique_ptr<Arithmetic> exact_arithmetic(std::int64_t terms, TableFormat format);

}  // namespace rankwise::polyeval
