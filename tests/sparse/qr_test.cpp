#include <hwy/targets.h>

#include <barrier>
#include <thread>

#include "sparse/batched_qr.hpp"
#include "sparse/cases.hpp"
#include "sparse/qr_levels.hpp"
#include "sparse/scalar_qr.hpp"
#include "sparse/spqr.hpp"

namespace rankwise::sparse {
namespace {

using test::pick;
using Complex = std::complex<double>;

template <class T>
std::vector<T> draw(std::mt19937& random, std::size_t count) {
  std::vector<T> values(count);
  for (double& part : std::span(reinterpret_cast<double*>(values.data()), count * sizeof(T) / sizeof(double)))
    part = std::normal_distribution()(random);
  return values;
}

template <class T>
std::vector<T> solve_in_lane(const QrPlan& plan, const std::vector<T>& values, const std::vector<T>& side,
                             int lane) {
  constexpr std::size_t parts = std::is_same_v<T, Complex> ? 2 : 1;
  const auto spread = [&](const std::vector<T>& numbers, double* lines) {
    std::fill_n(lines, numbers.size() * parts * batch_size, 0);
    for (std::size_t k = 0; k < numbers.size() * parts; ++k)
      lines[k * batch_size + lane] = reinterpret_cast<const double*>(numbers.data())[k];
  };
  BatchedQr batch(plan, parts == 2);
  spread(values, batch.values());
  spread(side, batch.side(0));
  const auto estimates = batch.solve();
  RC_ASSERT(!means_singular(estimates[lane]) &&
            std::ranges::count_if(estimates, means_singular) == batch_size - 1);
  std::vector<T> solution(plan.pattern.columns);
  for (std::size_t k = 0; k < solution.size() * parts; ++k)
    reinterpret_cast<double*>(solution.data())[k] = batch.solution(0)[k * batch_size + lane];
  return solution;
}

template <class T>
using ScalarFor = std::conditional_t<std::is_same_v<T, Complex>, scalar::Complex, double>;

template <class T>
auto arrays_for(QrArrays<std::int64_t> lengths, const std::vector<T>& values, const std::vector<T>& side) {
  auto arrays = lengths.map([](std::int64_t length) { return std::vector<T>(length); });
  arrays.values = values;
  arrays.sides = side;
  return arrays;
}

template <class T>
std::vector<T> solve_in_scalars(const QrPlan& plan, const std::vector<T>& values, const std::vector<T>& side,
                                int sweeps) {
  auto arrays = arrays_for(lengths_of(plan), values, side);
  scalar::QrSystem<ScalarFor<T>> system(view_of(plan), arrays.map([](std::vector<T>& array) {
    return reinterpret_cast<ScalarFor<T>*>(array.data());
  }));
  system.scale(sweeps);
  system.solve();
  return arrays.solutions;
}

/// Stand-ins for a GPU's block of threads.
struct Threads : scalar::ByRows {
  static constexpr int count = 3;
  static inline thread_local int own_rank = 0;
  static inline std::barrier<> barrier{count};

  static int rank() { return own_rank; }
  static int size() { return count; }
  static void wait_for_all() { barrier.arrive_and_wait(); }
};

template <class T>
std::vector<T> solve_by_levels(const QrPlan& plan, const std::vector<T>& values, const std::vector<T>& side,
                               int sweeps) {
  using Array = scalar::Strided<ScalarFor<T>>;
  using System = scalar::QrSystem<ScalarFor<T>, Array, Threads>;
  const QrLevels levels(plan);
  QrView view = view_of(plan);
  view.fronts = levels.fronts.data();
  auto arrays = arrays_for(levels.lengths, values, side);
  const auto all = arrays.map(
      [](std::vector<T>& array) { return Array{reinterpret_cast<ScalarFor<T>*>(array.data()), 1}; });
  const auto work = [&](int rank) {
    Threads::own_rank = rank;
    System(view, all).scale(sweeps);
    for (auto index = levels.members.indices.rbegin(); index != levels.members.indices.rend(); ++index) {
      System(view, arrays_in_room(all, all.front + levels.rooms[*index], view.fronts[*index]))
          .eliminate(view.fronts[*index]);
      Threads::wait_for_all();
    }
    for (const Index index : levels.members.indices) {
      System(view, all).substitute(view.fronts[index]);
      Threads::wait_for_all();
    }
    System(view, all).finish();
  };
  std::vector<std::jthread> threads;
  for (int rank = 0; rank < Threads::count; ++rank) threads.emplace_back(work, rank);
  threads.clear();
  return arrays.solutions;
}

template <class T>
void expect_as_spqr() {
  const auto columns = pick<std::int64_t>(1, 90);
  const std::int64_t rows = columns + (pick(0, 1) == 0 ? 0 : pick(1, 60));
  const Pattern pattern = test::rows_of(test::pick_sparse(rows, columns, pick(1, 90)), {0, rows}).pattern;
  const QrPlan plan(pattern, find_supernodes(pattern, Factor::qr, pick(0, 1) * 1e9), 1);
  std::mt19937 random(pick(0, 1 << 30));
  const std::vector<T> values = draw<T>(random, pattern.entries());
  const std::vector<T> side = draw<T>(random, rows);
  const std::vector<T> expected = solve_by_spqr(plan, values, side).unknowns;
  RC_ASSERT(std::ssize(expected) == columns);
  const double size = std::abs(std::ranges::max(expected, {}, [](T x) { return std::abs(x); }));
  const auto expect_near = [&](const std::vector<T>& found) {
    for (std::int64_t j = 0; j < columns; ++j)
      RC_ASSERT(std::abs(found[j] - expected[j]) < 1e-11 * size * (1 + size));
  };
  const int sweeps = rows == columns ? pick(0, 3) : 0;
  const std::vector<T> alone = solve_in_scalars(plan, values, side, sweeps);
  expect_near(alone);
  RC_ASSERT(solve_by_levels(plan, values, side, sweeps) == alone);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    expect_near(solve_in_lane(plan, values, side, pick(0, 7)));
  }
  hwy::SetSupportedTargetsForTest(0);
}

RC_GTEST_PROP(BatchedQr, RealSystemsAreSolvedAsBySpqr, ()) { expect_as_spqr<double>(); }
RC_GTEST_PROP(BatchedQr, ComplexSystemsAreSolvedAsBySpqr, ()) { expect_as_spqr<Complex>(); }

}  // namespace
}  // namespace rankwise::sparse
