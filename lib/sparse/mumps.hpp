// A - shift B = L D L' with pivoting, and with the factor spread over the ranks, by MUMPS (Amestoy, Duff,
// Koster and L'Excellent, "A fully asynchronous multifrontal solver using distributed dynamic scheduling",
// 2001).
#pragma once

#include <optional>

#include "sparse/pencil.hpp"

namespace rankwise::sparse {

/// All members are collective, and their errors are agreed.
class Mumps {
 public:
  /// Rank 0 gives the `order` of elimination.
  Mumps(Pencil& pencil, std::span<const Index> order);
  ~Mumps();
  Mumps(const Mumps&) = delete;
  Mumps& operator=(const Mumps&) = delete;

  /// Returns the number of negative eigenvalues, or nothing if the matrix is singular.
  std::optional<std::int64_t> factor(double shift);

  /// Rank 0 gives all rows of the strip.
  void solve(double* strip);

 private:
  struct State;

  Pencil& pencil_;
  std::unique_ptr<State> state_;
};

}  // namespace rankwise::sparse
