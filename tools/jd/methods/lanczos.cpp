#include "jd/methods/lanczos.hpp"

#include <cfloat>

#include "rankwise/collectives.hpp"

namespace rankwise::jd {
namespace {

using dense::Coefficients;
using dense::strip_width;
using dense::Vectors;

struct Estimate {
  double value;
  double error;
  double excess;  ///< of the residual over what is asked for, or can be had
};

struct Analysis {
  std::vector<Estimate> estimates;  ///< nearest to the target first
  Coefficients weights;             ///< of their vectors

  auto fields() { return std::tie(estimates, weights); }
};

class Lanczos {
 public:
  Lanczos(Problem& problem, sparse::ShiftedSolver& solver, const Vectors& locked, Vectors start)
      : problem_(problem),
        space_(problem.space()),
        solver_(solver),
        locked_(locked),
        basis_(std::move(start)) {
    // Starting inside the operator's range keeps the stiffest modes out of the basis.
    if (problem.metric()) basis_ = problem.metric()(basis_);
    solver.solve(basis_);
    orthonormalise_strip(space_, problem.metric(), {locked}, basis_);
  }

  std::int64_t steps() const { return std::ssize(diagonals_); }

  void step() {
    const std::int64_t last = steps();
    const std::int64_t first = std::max<std::int64_t>(last - 1, 0);
    Vectors next = problem_.pencil().times_b({basis_, last, 1});
    solver_.solve(next);
    const Coefficients near = project_out(space_, problem_.metric(), {basis_, first, last + 1 - first}, next);
    diagonals_.push_back(near.part(near.rows - strip_width, strip_width, 0, strip_width));
    // Once the strip is orthonormal in itself, one pass over the whole basis is nearly always enough.
    const Coefficients within = orthonormalise_strip(space_, problem_.metric(), {}, next);
    couplings_.push_back(orthonormalise_strip(space_, problem_.metric(), {locked_, basis_}, next) * within);
    space_.append(basis_, std::move(next));
  }

  /// Each vector comes with the operator applied once more, which the next strip gives for nothing.
  Analysis analyse(std::int64_t count) const {
    const std::int64_t order = steps() * strip_width;
    const dense::Eigensystem system = dense::hermitian_eigensystem(projected());
    const double largest = std::max(-system.values.front(), system.values.back());
    std::vector<double> reaches;
    for (const double inverse : system.values)
      reaches.push_back(problem_.reach(*solver_.shift() + 1 / inverse));
    std::vector<std::int64_t> chosen = dense::ascending_order(reaches);
    chosen.resize(std::min(count, order));

    const Coefficients vectors = system.vectors.select_columns(chosen);
    const Coefficients beyond =
        couplings_.back() * vectors.part(order - strip_width, strip_width, 0, vectors.columns);
    Analysis analysis{{}, vectors.part(0, order + strip_width, 0, vectors.columns)};
    for (std::int64_t j = 0; j < vectors.columns; ++j) {
      const double inverse = system.values[chosen[j]];
      double square = 0;
      for (std::int64_t i = 0; i < strip_width; ++i) {
        square += std::norm(beyond(i, j));
        analysis.weights(order + i, j) = inverse != 0 ? beyond(i, j) / inverse : 0;
      }
      const double value = *solver_.shift() + 1 / inverse;
      const double error = std::sqrt(square) / (inverse * inverse);
      const double limit = std::max(0.5 * problem_.goal().tolerance * std::abs(value),
                                    DBL_EPSILON * largest / (inverse * inverse));
      analysis.estimates.push_back({value, error, error / limit});
    }
    return analysis;
  }

  Vectors finish(const Coefficients& weights) { return space_.combine(std::move(basis_), weights); }

 private:
  Coefficients projected() const {
    Coefficients matrix(steps() * strip_width, steps() * strip_width);
    for (std::int64_t j = 0; j < steps(); ++j) {
      matrix.place(j * strip_width, j * strip_width, diagonals_[j]);
      if (j > 0) matrix.place((j - 1) * strip_width, j * strip_width, adjoint(couplings_[j - 1]));
    }
    return matrix;
  }

  Problem& problem_;
  dense::VectorSpace& space_;
  sparse::ShiftedSolver& solver_;
  const Vectors& locked_;
  Vectors basis_;
  std::vector<Coefficients> diagonals_;
  std::vector<Coefficients> couplings_;
};

std::optional<ShiftAdvice> advise(double shift, std::span<const Estimate> estimates) {
  const auto distance = [&](const Estimate& estimate) { return std::abs(estimate.value - shift); };
  const Estimate nearest = std::ranges::min(estimates, {}, distance);
  const auto [least, most] = std::ranges::minmax(estimates, {}, &Estimate::value);
  const double offset = std::max(0.1 * (most.value - least.value) + nearest.error, 1e-3 * distance(nearest));
  if (!(most.value - least.value < 0.5 * distance(nearest) && offset < 0.2 * distance(nearest)))
    return std::nullopt;
  return ShiftAdvice{nearest.value, std::copysign(offset, shift - nearest.value)};
}

/// When to analyse next. The residuals fall a little faster at each step, and for a small matrix an analysis
/// costs many steps.
std::int64_t steps_to_next_analysis(std::int64_t steps, double step_cost, double excess,
                                    double fall_per_step) {
  const double order = static_cast<double>((steps + 2) * strip_width);
  const double worth = std::min((50 + order / 8) * order * order / step_cost, 2 + static_cast<double>(steps));
  const double needed = fall_per_step > 0 ? std::log(excess) / fall_per_step : INFINITY;
  const double most = std::max(worth, 2 + static_cast<double>(steps) / 5);
  return static_cast<std::int64_t>(std::clamp(worth > 2 ? std::ceil(0.8 * needed) : 0.8 * needed, 1.0, most));
}

}  // namespace

LanczosResult run_lanczos(Problem& problem, sparse::ShiftedSolver& solver, const Vectors& locked,
                          Vectors start, const LanczosLimits& limits) {
  Lanczos lanczos(problem, solver, locked, std::move(start));
  const std::int64_t count = round_up(limits.wanted + 1, strip_width);
  double excess = INFINITY;
  for (std::int64_t stride = 2 * count / strip_width + 2;;) {
    stride = std::min(stride, limits.most_steps - lanczos.steps());
    for (std::int64_t k = 0; k < stride; ++k) lanczos.step();
    const Analysis analysis = on_root(problem.comm(), [&] { return lanczos.analyse(count); });
    const std::span<const Estimate> all(analysis.estimates);
    const double before = std::exchange(
        excess,
        std::ranges::max(all.first(std::min(limits.wanted, std::ssize(all))), {}, &Estimate::excess).excess);
    const bool has_converged = excess <= 1 && std::ssize(all) >= limits.wanted;
    const bool may_move = lanczos.steps() >= limits.patience && excess > 1e3;
    const auto advice = may_move ? advise(*solver.shift(), all) : std::nullopt;
    if (has_converged || advice || lanczos.steps() == limits.most_steps)
      return {lanczos.finish(analysis.weights), lanczos.steps(), has_converged, advice};
    stride = steps_to_next_analysis(
        lanczos.steps(), limits.step_cost, excess,
        std::isfinite(before) ? std::log(before / excess) / static_cast<double>(stride) : 0);
  }
}

}  // namespace rankwise::jd
