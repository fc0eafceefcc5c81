#include "jd/solve.hpp"

#include <fmt/format.h>

#include "jd/davidson.hpp"

namespace rankwise::jd {
namespace {

using Clock = std::chrono::steady_clock;

/// The eigenvalues no farther from the target than the last of the goal's pairs. An `edge` is a reach.
class Window {
 public:
  Window(const Problem& problem, const Pairs& pairs, bool allows_for_floor = false) : problem_(problem) {
    const Pair& last = pairs.list[problem.goal().count - 1];
    reach_ = problem.reach(last.value);
    margin_ = 4 * std::max(last.limit, allows_for_floor ? 4 * last.floor : 0) / last.weight;
    margin_ = std::max(margin_, 1e-14 * std::abs(reach_) + 1e-16 * problem.survey().typical);
    for (const Pair& pair : pairs.list) {
      const double reach = problem.reach(pair.value);
      if (pair.is_converged()) found_.push_back(reach);
      if (reach > reach_ + margin_) gap_ = std::min(gap_, reach - pair.error() - reach_);
    }
    std::ranges::sort(found_);
  }

  std::int64_t found_within(double edge) const {
    return std::ranges::lower_bound(found_, edge) - found_.begin();
  }

  /// Just beyond the last pair's cluster.
  double outer_edge() const { return reach_ + margin_; }

  /// As far beyond it as seems empty, which suits an inexact factor.
  double roomy_edge() const { return reach_ + std::max(margin_, std::isfinite(gap_) ? gap_ / 8 : 0); }

  /// Just short of it, and clear of every value.
  double inner_edge() const {
    double edge = reach_ - margin_;
    for (auto reach = found_.rbegin(); reach != found_.rend(); ++reach) {
      if (*reach > edge - margin_ / 2) edge = std::min(edge, *reach - margin_);
    }
    return edge;
  }

  /// Collective. Nothing if an edge is an eigenvalue.
  std::optional<std::int64_t> count_within(sparse::ShiftedSolver& solver, double edge) const {
    const double target = problem_.goal().target;
    if (edge <= std::max(target, problem_.lower_bound())) return 0;
    const std::optional<std::int64_t> upper = solver.factor(edge, /*may_pivot=*/true);
    if (!upper || *upper == found_within(edge) || 2 * target - edge <= problem_.lower_bound()) return upper;
    const std::optional<std::int64_t> lower = solver.factor(2 * target - edge, /*may_pivot=*/true);
    return lower ? std::optional(*upper - *lower) : std::nullopt;
  }

  bool has_all_within(sparse::ShiftedSolver& solver, double edge) const {
    return count_within(solver, edge) == found_within(edge);
  }

  /// Of two values that are equally near, the lower comes first.
  void break_ties(std::vector<Pair>& list) const {
    const auto is_tied = [&](const Pair& pair) {
      return pair.is_converged() && std::abs(problem_.reach(pair.value) - reach_) <= margin_;
    };
    const auto first = std::ranges::find_if(list, is_tied);
    std::stable_partition(first, std::find_if_not(first, list.end(), is_tied), [&](const Pair& pair) {
      return problem_.user_value(pair.value) < problem_.user_value(problem_.goal().target);
    });
  }

 private:
  const Problem& problem_;
  double reach_;
  double margin_;  ///< within which the tolerance cannot tell values apart
  double gap_ = INFINITY;
  std::vector<double> found_;
};

class Search {
 public:
  Search(Problem& problem, const Strategy& strategy, Job& job)
      : problem_(problem),
        job_(job),
        choice_(problem, strategy),
        davidson_(problem, choice_, job, strategy.most_iterations) {}

  Solution run() {
    const auto start = Clock::now();
    const std::int64_t count = problem_.goal().count;
    const bool is_small = problem_.space().dimension() < 4 * count + 64;
    check_memory(is_small ? 9 * problem_.space().dimension() : 3 * count + 48);
    const bool is_confirmed =
        is_small ? solve_whole() : (davidson_.converge() && confirm()) || (may_be_dense() && solve_whole());
    record(Clock::now() - start, is_confirmed ? check_ : "none");

    Solution solution{davidson_.take_pairs()};
    const Window window(problem_, solution.pairs);
    solution.cuts_cluster =
        is_confirmed && (has_counted_more_ || window.found_within(window.outer_edge()) > count);
    window.break_ties(solution.pairs.list);
    solution.pairs.list.resize(count);
    if (!is_confirmed)
      solution.shortfall = describe_shortfall(std::ranges::count_if(solution.pairs.list, is_open));
    return solution;
  }

 private:
  bool solve_whole() {
    check_ = "whole spectrum";
    return davidson_.solve_whole();
  }

  /// No one shift suits eigenvalues of very different sizes, so the iteration may have failed for that.
  bool may_be_dense() const {
    constexpr std::int64_t affordable_order = 1500;
    return problem_.survey().is_graded && !davidson_.is_out_of_iterations() &&
           problem_.pencil().order() <= affordable_order;
  }

  void check_memory(std::int64_t vectors) const {
    if (vectors > problem_.room_for_vectors())
      throw failure(
          fmt::format("out of memory, as {} eigenvalues need {} vectors; lower -k, or use more nodes",
                      problem_.goal().count, vectors));
  }

  bool inertia_confirms(sparse::ShiftedSolver& solver, const Window& window) {
    if (window.has_all_within(solver, window.roomy_edge())) return true;
    // Other copies of the last value may be missing, as they are not asked for.
    if (!window.has_all_within(solver, window.inner_edge())) return false;
    const double edge = window.outer_edge();
    const std::int64_t count = problem_.goal().count;
    has_counted_more_ =
        window.found_within(edge) > count || window.count_within(solver, edge).value_or(INT64_MAX) > count;
    return true;
  }

  /// A round that finds a missed eigenvalue counts as part of the solve.
  bool confirm() {
    for (int fruitless = 0; fruitless < 3;) {
      const auto start = Clock::now();
      const Window window(problem_, davidson_.pairs(), /*allows_for_floor=*/fruitless > 0);
      sparse::ShiftedSolver* solver = choice_.cheap_solver();
      check_ = solver != nullptr ? "inertia" : "restart";
      const bool is_counted = solver != nullptr && inertia_confirms(*solver, window);
      const auto restart = Clock::now();
      checking_ += restart - start;
      if (is_counted) return true;
      if (!davidson_.restart()) return false;
      const double edge = window.inner_edge();
      if (Window(problem_, davidson_.pairs()).found_within(edge) > window.found_within(edge)) continue;
      checking_ += Clock::now() - restart;
      if (solver == nullptr) return true;
      ++fruitless;
    }
    return false;
  }

  void record(Clock::duration total, std::string_view check) const {
    using Seconds = std::chrono::duration<double>;
    job_.record("solve_seconds", Seconds(total - checking_).count());
    job_.record("check_seconds", Seconds(checking_).count());
    job_.record("check", std::string(check));
    job_.record("method", std::string(davidson_.course().back()));
    job_.record("course", fmt::format("{}", fmt::join(davidson_.course(), ", ")));
    job_.count("iterations", problem_.comm().is_root() ? davidson_.iterations() : 0);
    choice_.record(job_);
  }

  std::string describe_shortfall(std::int64_t open) const {
    const std::string advice = davidson_.is_out_of_iterations() ? "raise --max-iterations"
                                                                : "try another --method, or a larger --tol";
    if (open == 0) return "the eigenvalues have converged, but nearer ones may have been missed; " + advice;
    return fmt::format("{} of {} eigenvalues did not converge in {} iterations, and are marked; {}", open,
                       problem_.goal().count, davidson_.iterations(), advice);
  }

  Problem& problem_;
  Job& job_;
  Choice choice_;
  Davidson davidson_;
  std::string_view check_;
  Clock::duration checking_{};
  bool has_counted_more_ = false;
};

}  // namespace

Solution solve(Problem& problem, const Strategy& strategy, Job& job) {
  return Search(problem, strategy, job).run();
}

}  // namespace rankwise::jd
