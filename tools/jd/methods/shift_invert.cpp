#include "jd/methods/shift_invert.hpp"

namespace rankwise::jd {
namespace {

using dense::strip_width;
using dense::Vectors;

/// Lanczos can do no more for it.
bool is_locked(const Pair& pair) { return pair.residual <= std::max(pair.limit, pair.floor); }

/// One strip with something of each of the `columns`. Their span comes back within a few steps.
Vectors start_from(dense::VectorSpace& space, const Vectors& vectors, std::span<const std::int64_t> columns) {
  const std::int64_t count = std::ssize(columns);
  if (count == 0) return space.random(strip_width);
  dense::Coefficients sums(count, std::min(count, strip_width));
  for (std::int64_t i = 0; i < count; ++i) sums(i, i % strip_width) = 1;
  Vectors start = space.combine(space.select(vectors, columns), sums);
  space.append(start, space.random(strip_width - start.count));
  return start;
}

}  // namespace

bool ShiftInvert::try_shift(double shift, bool may_pivot) {
  const std::optional<std::int64_t> below = solver_.factor(shift, may_pivot);
  if (below) current_ = {shift, *below};
  return below.has_value();
}

/// Gershgorin's bound is far too low for a stiffness matrix, so one that may be definite is tried at zero.
void ShiftInvert::shift_below_spectrum() {
  const Survey& survey = problem_.survey();
  const double bound = problem_.lower_bound();
  double shift = survey.least_quotient > 0 ? std::max(bound, 0.0)
                                           : std::max(bound, 2 * survey.least_quotient - survey.typical);
  for (double step = survey.typical; std::isfinite(shift); step *= 8) {
    const double clearance = 1e-10 * survey.typical + 1e-12 * std::abs(shift);
    if (try_shift(shift - clearance, false) && current_->below == 0) return;
    shift = shift > bound ? std::max(bound, shift - step) : shift - step;
  }
  throw bad_input("no shift lies below the spectrum; is the mass matrix positive definite?");
}

/// A round target is often an eigenvalue of the matrix or of a leading block, so the shift is a little off
/// it. A little more often saves the need for pivots.
void ShiftInvert::shift_to_target(bool must_be_close) {
  const double target = problem_.goal().target;
  const double typical = problem_.survey().typical;
  const double scale =
      std::max(target != 0 ? std::min(std::abs(target), typical) : typical, 1e-3 * std::abs(target));
  if (!must_be_close && (try_shift(target - 1e-9 * scale, false) || try_shift(target - 1e-5 * scale, false)))
    return;
  for (double offset = 1e-11 * scale; std::isfinite(offset);
       offset = std::max(1e3 * offset, 1e-13 * typical)) {
    if (try_shift(target - offset, true)) return;
  }
  throw bad_input("the matrix is singular at every shift; is the mass matrix positive definite?");
}

/// The shift may pass only eigenvalues that have been found.
void ShiftInvert::follow(const ShiftAdvice& advice, const Pairs& pairs) {
  const Placement old = *current_;
  for (double offset = advice.offset; std::abs(offset) < 0.7 * std::abs(advice.nearest - old.shift);
       offset *= 4) {
    const double shift = advice.nearest + offset;
    const auto is_passed = [&](const Pair& pair) {
      return is_locked(pair) && (pair.value < shift) != (pair.value < old.shift);
    };
    if (try_shift(shift, false) &&
        std::abs(current_->below - old.below) <= std::ranges::count_if(pairs.list, is_passed))
      return;
  }
  current_ = old;
  may_move_ = false;
}

void ShiftInvert::place_shift(const Pairs& pairs, const Demand& demand) {
  const bool has_target = std::isfinite(problem_.goal().target);
  if (!home_ || (has_target && demand.stalls == 4)) {
    has_target ? shift_to_target(home_.has_value()) : shift_below_spectrum();
    home_ = current_;
  } else if (pairs.size() < demand.wanted) {
    current_ = home_;
    may_move_ = true;
    polishes_left_ = 0;
  } else if (advice_) {
    follow(*advice_, pairs);
  }
  advice_.reset();
  // A count of eigenvalues, or a shift that was turned down, has used the solver since.
  if (solver_.shift() != current_->shift) try_shift(current_->shift, true);
}

/// x - (A - shift B)^-1 r is a multiple of (A - shift B)^-1 B x, but errs only in proportion to r.
Extension ShiftInvert::polish(Pairs& pairs, const Demand& demand) {
  const std::vector<std::int64_t> columns = columns_where(pairs.first(demand.wanted), is_open);
  const Vectors corrections = problem_.space().select(pairs.residuals, columns);
  solver_.solve(corrections);
  solves_ += std::ssize(corrections.strips);
  dense::Coefficients weights(corrections.count, pairs.size());
  for (std::int64_t j = 0; j < corrections.count; ++j) weights(j, columns[j]) = -1;
  problem_.space().add_combination(corrections, weights, pairs.vectors);
  return {std::move(pairs.vectors)};
}

Extension ShiftInvert::search(Pairs& pairs, const Demand& demand) {
  dense::VectorSpace& space = problem_.space();
  Vectors found = space.select(pairs.vectors, columns_where(pairs.first(demand.wanted), is_locked));
  Vectors start = start_from(space, pairs.vectors, columns_where(pairs.list, std::not_fn(is_locked)));
  pairs = {};

  const auto& forecast = solver_.forecast();
  const std::int64_t wanted = demand.wanted - found.count;
  const std::int64_t affordable =
      std::max(problem_.room_for_vectors(10 * forecast.entries / problem_.comm().size()) - 2 * demand.wanted,
               2 * wanted + 48);
  const std::int64_t room = std::min({space.dimension() - found.count, affordable, 4 * wanted + 240});
  const double cost = step_cost(forecast, problem_.pencil().order());
  const auto patience = static_cast<std::int64_t>(0.5 * factor_cost(forecast) / cost);
  LanczosResult result = run_lanczos(problem_, solver_, found, std::move(start),
                                     {wanted, std::min(room / strip_width - 1, demand.iterations_left), cost,
                                      may_move_ ? patience : INT64_MAX});
  solves_ += result.steps + 1;
  advice_ = result.advice;
  polishes_left_ = result.has_converged ? 2 : 0;
  space.append(found, std::move(result.vectors));
  space.append(found, space.random(std::max<std::int64_t>(demand.wanted - found.count, 0)));
  return {std::move(found), /*replaces=*/true, result.steps};
}

Extension ShiftInvert::extend(Pairs& pairs, const Demand& demand) {
  place_shift(pairs, demand);
  const bool are_all_locked =
      pairs.size() >= demand.wanted && std::ranges::all_of(pairs.first(demand.wanted), is_locked);
  return are_all_locked || polishes_left_-- > 0 ? polish(pairs, demand) : search(pairs, demand);
}

}  // namespace rankwise::jd
