// Extends the space by a run of Lanczos on one factorisation, and moves the shift up to eigenvalues that turn
// out to be far from it. What rounding in the factor has left in the residuals, a step of inverse iteration
// on them takes out.
#pragma once

#include "jd/methods/lanczos.hpp"
#include "jd/methods/method.hpp"

namespace rankwise::jd {

class ShiftInvert final : public Method {
 public:
  ShiftInvert(Problem& problem, sparse::ShiftedSolver& solver) : problem_(problem), solver_(solver) {}

  std::string_view name() const override { return "shift-invert"; }
  int patience() const override { return 20; }
  Extension extend(Pairs& pairs, const Demand& demand) override;

  std::int64_t solves() const { return solves_; }

  /// Nanoseconds, as measured on one processor, for comparisons.
  static double factor_cost(const sparse::ShiftedSolver::Forecast& forecast) {
    return forecast.flops / 60 + 3 * forecast.entries;
  }
  static double step_cost(const sparse::ShiftedSolver::Forecast& forecast, std::int64_t rows) {
    return forecast.entries + 100 * static_cast<double>(rows);
  }

 private:
  struct Placement {
    double shift;
    std::int64_t below;  ///< eigenvalues
  };

  bool try_shift(double shift, bool may_pivot);
  void shift_below_spectrum();
  void shift_to_target(bool must_be_close);
  void follow(const ShiftAdvice& advice, const Pairs& pairs);
  void place_shift(const Pairs& pairs, const Demand& demand);
  Extension polish(Pairs& pairs, const Demand& demand);
  Extension search(Pairs& pairs, const Demand& demand);

  Problem& problem_;
  sparse::ShiftedSolver& solver_;
  std::optional<Placement> home_;
  std::optional<Placement> current_;
  std::optional<ShiftAdvice> advice_;
  bool may_move_ = true;
  int polishes_left_ = 0;
  std::int64_t solves_ = 0;
};

}  // namespace rankwise::jd
