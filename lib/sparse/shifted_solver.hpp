// Solves with A - shift B, and counts the eigenvalues below the shift by Sylvester's law of inertia. Rank 0
// does both with `Ldl`, unless the matrix needs pivots or the ranks together do better, when `Mumps` does.
#pragma once

#include "sparse/ldl.hpp"
#include "sparse/mumps.hpp"

namespace rankwise::sparse {

/// Members are collective unless const, and errors are agreed.
class ShiftedSolver {
 public:
  struct Forecast {
    double entries = 0;  ///< of the factor
    double flops = 0;
    bool fits_one_rank = false;
    bool fits = false;
    bool is_spread = false;
  };

  /// Only analyses the pattern.
  explicit ShiftedSolver(Pencil& pencil);

  const Forecast& forecast() const { return forecast_; }

  /// Returns the number of eigenvalues below the shift. It returns nothing if the shift is one, or if pivots
  /// would be needed and are not allowed; another shift may then do.
  std::optional<std::int64_t> factor(double shift, bool may_pivot);

  /// Of the factor at hand, if there is one.
  std::optional<double> shift() const { return shift_; }
  std::int64_t factorisations() const { return factorisations_; }
  bool has_used_mumps() const { return mumps_.has_value(); }

  void solve(dense::VectorsView vectors);

 private:
  void solve_whole(double* strip);

  Pencil& pencil_;
  PencilRows gathered_;
  const PencilRows& whole_;
  Supernodes supernodes_;
  Forecast forecast_;
  std::optional<Ldl> ldl_;
  std::optional<Mumps> mumps_;
  std::optional<double> shift_;
  bool is_in_mumps_ = false;
  std::int64_t factorisations_ = 0;
  std::vector<Range> ranges_;
  LargeArray<double> whole_strip_;
};

}  // namespace rankwise::sparse
