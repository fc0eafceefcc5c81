#include "jd/methods/choice.hpp"

#include "rankwise/collectives.hpp"

namespace rankwise::jd {
namespace {

using Kind = Strategy::Kind;

/// The most rows at one distance from a start, which hints at the size of the separators.
std::int64_t widest_level(const sparse::Pattern& pattern) {
  std::vector<char> is_seen(pattern.rows());
  std::vector<sparse::Index> level;
  std::vector<sparse::Index> next;
  std::size_t widest = 0;
  for (sparse::Index start = 0; start < pattern.rows(); ++start) {
    if (std::exchange(is_seen[start], 1) != 0) continue;
    for (level = {start}; !level.empty(); level.swap(next)) {
      widest = std::max(widest, level.size());
      next.clear();
      for (const sparse::Index row : level) {
        for (const sparse::Index column : pattern.row(row)) {
          if (std::exchange(is_seen[column], 1) == 0) next.push_back(column);
        }
      }
    }
  }
  return static_cast<std::int64_t>(widest);
}

/// A guess that saves the ordering of a large 3D mesh, which takes a fair part of the time that filters need.
bool is_thin(const sparse::Pencil& pencil) {
  const auto width = static_cast<double>(
      all_reduce(pencil.comm(), widest_level(pencil.inner().pattern), Sum<std::int64_t>{}));
  const auto entries = static_cast<double>(pencil.entries());
  return entries < 100'000 || width * width < 1.5 * entries;
}

}  // namespace

sparse::ShiftedSolver& Choice::solver() { return solver_ ? *solver_ : solver_.emplace(problem_.pencil()); }

sparse::ShiftedSolver* Choice::cheap_solver() {
  if (shift_invert_) return &*solver_;
  if (!is_thin_) is_thin_ = is_thin(problem_.pencil());
  if (!*is_thin_ && !solver_) return nullptr;
  const auto& forecast = solver().forecast();
  const bool is_cheap =
      ShiftInvert::factor_cost(forecast) < 10 * ShiftInvert::step_cost(forecast, problem_.pencil().order());
  return forecast.fits && is_cheap ? &*solver_ : nullptr;
}

bool Choice::filters_look_dearer(const Pairs& pairs, const Demand& demand) {
  constexpr double products_worth_an_ordering = 1500;
  const sparse::Pencil& pencil = problem_.pencil();
  const double products =
      static_cast<double>(chebyshev_->products()) + chebyshev_->products_left(pairs, demand);
  const auto groups = static_cast<double>(pairs.size()) / dense::line_width<float>;
  const bool is_stuck = demand.stalls >= 8 || (pairs.is_interior && !problem_.survey().has_diagonal_mass);
  if (!is_stuck && products < products_worth_an_ordering * std::max(groups, 1.0)) return false;

  const auto& forecast = solver().forecast();
  const double ranks = pencil.comm().size();
  const double filtering =
      products * (0.4 * static_cast<double>(pencil.entries()) + static_cast<double>(pencil.order())) / ranks;
  const double steps = 12 + static_cast<double>(demand.wanted) / 2;
  const double factoring =
      2.5 * ShiftInvert::factor_cost(forecast) + steps * ShiftInvert::step_cost(forecast, pencil.order());
  return forecast.fits && (is_stuck || filtering > factoring / (forecast.is_spread ? ranks / 2 : 1));
}

Method& Choice::method_for(const Pairs& pairs, const Demand& demand) {
  if (strategy_.kind == Kind::batched_qr)
    return corrections_ ? *corrections_ : corrections_.emplace(problem_, strategy_.block_size, strategy_.gpu);
  if (shift_invert_) return *shift_invert_;
  const bool factors = strategy_.kind != Kind::automatic ? strategy_.kind == Kind::shift_invert
                       : chebyshev_                      ? filters_look_dearer(pairs, demand)
                                                         : cheap_solver() != nullptr;
  if (factors) return shift_invert_.emplace(problem_, solver());
  return chebyshev_ ? *chebyshev_ : chebyshev_.emplace(problem_);
}

void Choice::record(Job& job) const {
  const auto count = [&](const std::string& name, std::int64_t amount) {
    job.count(name, problem_.comm().is_root() ? amount : 0);
  };
  if (chebyshev_) count("filter_products", chebyshev_->products());
  if (shift_invert_) count("block_solves", shift_invert_->solves());
  if (corrections_) {
    count("block_size", corrections_->block_size());
    count("qr_factorisations", corrections_->factorisations());
  }
  if (!solver_) return;
  count("factorisations", solver_->factorisations());
  count("factor_entries", static_cast<std::int64_t>(solver_->forecast().entries));
  if (solver_->factorisations() > 0) job.record("factoriser", solver_->has_used_mumps() ? "mumps" : "ldl");
}

}  // namespace rankwise::jd
