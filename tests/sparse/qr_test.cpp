#include <hwy/targets.h>

#include "sparse/batched_qr.hpp"
#include "sparse/cases.hpp"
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
std::vector<T> solve_in_scalars(const QrPlan& plan, const std::vector<T>& values,
                                const std::vector<T>& side) {
  using Scalar = std::conditional_t<std::is_same_v<T, Complex>, scalar::Complex, double>;
  auto arrays = lengths_of(plan).map([](std::int64_t length) { return std::vector<T>(length); });
  arrays.values = values;
  arrays.sides = side;
  scalar::QrSystem<Scalar> system(view_of(plan), arrays.map([](std::vector<T>& array) {
    return reinterpret_cast<Scalar*>(array.data());
  }));
  system.scale(plan.pattern.rows() == plan.pattern.columns ? pick(0, 3) : 0);
  system.solve();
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
  expect_near(solve_in_scalars(plan, values, side));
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
