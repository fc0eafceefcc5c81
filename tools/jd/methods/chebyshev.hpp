// Chebyshev-filtered subspace iteration (Zhou, Saad, Tiago and Chelikowsky, "Self-consistent-field
// calculations using Chebyshev-filtered subspace iteration", 2006). At the end of the spectrum the filter
// damps all above the last Ritz value; inside it is a smoothed peak at the target. A mass matrix that is not
// diagonal is replaced with a diagonal one, which leaves the filter only a preconditioner.
#pragma once

#include "jd/methods/filter.hpp"
#include "jd/methods/method.hpp"

namespace rankwise::jd {

class Chebyshev final : public Method {
 public:
  explicit Chebyshev(Problem& problem) : problem_(problem), runner_(problem) {}

  std::string_view name() const override { return "chebyshev"; }
  int patience() const override { return problem_.survey().has_diagonal_mass ? 12 : 60; }
  Extension extend(Pairs& pairs, const Demand& demand) override;

  std::int64_t products() const { return runner_.products(); }

  /// How many products the `pairs` look to need yet.
  double products_left(const Pairs& pairs, const Demand& demand) const;

 private:
  struct Plan {
    Filter filter;
    double rate;  ///< by which each degree should lower the logarithm of the slowest pair's residual
  };

  Plan plan_end(const Pairs& pairs, const Pair& slowest, double excess) const;
  Plan plan_interior(const Pairs& pairs, const Pair& slowest, int stalls) const;
  Plan plan(const Pairs& pairs, const Demand& demand) const;
  Extension precondition(const Pairs& pairs, const Demand& demand);
  bool should_widen(const Pairs& pairs, const Demand& demand) const;

  /// What a start from random vectors has learnt so far.
  struct History {
    int filters = 0;
    int filters_at_width = 0;
    double most_degree = 12;
    double resolution =
        12;  ///< the degree that should tell the slowest pair from the rest, whatever the Ritz values say
    double expected_residual = INFINITY;
  };

  Problem& problem_;
  FilterRunner runner_;
  History history_;
  bool has_been_interior_ = false;  ///< which stays true even if all values then come to lie above the target
};

}  // namespace rankwise::jd
