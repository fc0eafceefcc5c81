#include <hwy/targets.h>

#include "dense/orthonormalise.hpp"
#include "rankwise/collectives.hpp"
#include "sparse/cases.hpp"
#include "sparse/recurrence.hpp"
#include "sparse/shifted_solver.hpp"

namespace rankwise::sparse {
namespace {

using dense::strip_width;
using dense::Vectors;
using test::pick;

/// Each case runs on one of this processor's instruction sets.
class Spread : public testing::Test {
 protected:
  ~Spread() override { hwy::SetSupportedTargetsForTest(0); }

  Pencil pick_pencil(const dense::Matrix& a) const {
    hwy::SetSupportedTargetsForTest(*rc::gen::elementOf(hwy::SupportedAndGeneratedTargets()));
    return {comm, test::rows_of(a, test::pick_cuts(a.rows, comm.size())[comm.rank()]), false};
  }

  std::vector<double> whole(Pencil& pencil, const Vectors& strip) const {
    std::vector<double> all;
    for (const auto& part :
         all_gather(comm, std::vector(strip.column(0), strip.column(0) + pencil.rows().size() * strip_width)))
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }

  Communicator comm;
};

/// (A - shift I) x
std::vector<double> times(const PencilRows& a, double shift, const std::vector<double>& x) {
  std::vector<double> y(x.size());
  for (std::int64_t i = 0; i < a.pattern.rows(); ++i) {
    for (std::int64_t at = a.pattern.starts[i]; at < a.pattern.starts[i + 1]; ++at) {
      for (int j = 0; j < strip_width; ++j)
        y[i * strip_width + j] += a.shifted(i, at, shift) * x[a.pattern.indices[at] * strip_width + j];
    }
  }
  return y;
}

void assert_near(const std::vector<double>& found, const std::vector<double>& expected, double tolerance) {
  RC_ASSERT(
      std::ranges::equal(found, expected, [=](double x, double y) { return std::abs(x - y) <= tolerance; }));
}

RC_GTEST_FIXTURE_PROP(Spread, TheRecurrenceIsThePlainOne, ()) {
  const auto order = pick<std::int64_t>(1, pick(0, 9) == 0 ? 3000 : 100);
  const dense::Matrix a = test::pick_sparse(order, order, pick(1, 600));
  const PencilRows rows = test::rows_of(a, {0, order});
  Pencil pencil = pick_pencil(a);
  const Vectors source = pencil.space().random(strip_width);
  const std::vector<double> all = whole(pencil, source);
  assert_near(whole(pencil, pencil.times_a(source)), times(rows, 0, all), 1e-13);

  std::vector<double> weights(pick(1, 20) * strip_width);
  std::iota(weights.begin(), weights.end(), 1);
  std::vector<double> current(all.size());
  std::vector<double> before(all.size());
  for (std::size_t step = 0; step < weights.size(); step += strip_width) {
    const std::vector<double> product = times(rows, 0.5, current);
    for (std::size_t k = 0; k < all.size(); ++k)
      before[k] = product[k] / 4 - before[k] + weights[step + k % strip_width] * all[k];
    std::swap(before, current);
  }
  Recurrence<double> recurrence(pencil);
  recurrence.set_matrix(std::vector<double>(pencil.rows().size(), 1), 0.5, 0.25);
  assert_near(whole(pencil, recurrence.run(source, weights)), current, 1e-9);
}

RC_GTEST_FIXTURE_PROP(Spread, FactorsSolveAndCountEigenvalues, ()) {
  const auto order = pick<std::int64_t>(1, 100);
  const dense::Matrix a = test::pick_sparse(order, order, pick(1, 100));
  dense::Coefficients copy(order, order);
  std::ranges::copy(a.values, copy.values.begin());
  const std::vector<double> values = dense::hermitian_eigensystem(copy).values;
  Pencil pencil = pick_pencil(a);
  ShiftedSolver solver(pencil);
  // The second shift makes a pivot zero, unless it is an eigenvalue.
  for (const double shift : {pick(-300, 300) / 100.0, a(0, 0)}) {
    if (std::ranges::any_of(values, [=](double value) { return std::abs(value - shift) < 1e-4; })) continue;
    RC_ASSERT(solver.factor(shift, true).value_or(-1) ==
              std::ranges::lower_bound(values, shift) - values.begin());
    const Vectors x = pencil.space().random(strip_width);
    const std::vector<double> side = whole(pencil, x);
    solver.solve(x);
    assert_near(times(test::rows_of(a, {0, order}), shift, whole(pencil, x)), side, 1e-6);
  }
}

RC_GTEST_FIXTURE_PROP(Spread, DependentVectorsBecomeOrthonormalAndKeepTheirSpan, ()) {
  const std::int64_t parts = pick(1, 2);
  const auto dimension = pick<std::int64_t>(1, 300);
  const Range own = test::pick_cuts(dimension, comm.size())[comm.rank()];
  dense::VectorSpace space(comm, parts * dimension, {parts * own.begin, parts * own.end}, parts == 2);
  const auto count = pick<std::int64_t>(1, std::min<std::int64_t>(dimension, 30));
  dense::Coefficients mixture(count, count);
  for (std::int64_t j = 0; j < count; ++j) {
    mixture(pick<std::int64_t>(0, j), j) = dense::Complex(pick(-1, 1), parts == 2 ? pick(-1, 1) : 0);
    mixture(j, j) += pick(0, 1) * std::pow(10.0, -pick(0, 20));
  }
  const Vectors given = space.combine(space.random(count), mixture);
  Vectors basis = space.copy(given);
  dense::orthonormalise(space, {}, basis);
  const dense::Coefficients gram = space.inner_products(basis, basis);
  for (std::int64_t k = 0; k < count * count; ++k)
    RC_ASSERT(std::abs(gram.values[k] - (k % (count + 1) == 0 ? 1.0 : 0.0)) < 1e-13);
  dense::project_out(space, {}, basis, given);
  for (const dense::Complex left : space.inner_products(given, given).values)
    RC_ASSERT(std::abs(left) < 1e-22);
}

TEST_F(Spread, AVectorAfterADependentOneStaysInTheSpan) {
  for (std::int64_t dimension = 19; dimension < 60; ++dimension) {
    dense::VectorSpace space(comm, dimension, block_range(dimension, comm.size(), comm.rank()), false);
    dense::Coefficients copies(18, 18);
    for (std::int64_t j = 0; j < 18; ++j) copies(j / 17, j) = -1;
    const Vectors given = space.combine(space.random(18), copies);
    Vectors basis = space.copy(given);
    dense::orthonormalise(space, {}, basis);
    dense::project_out(space, {}, basis, given);
    EXPECT_LT(std::abs(space.inner_products(given, given)(17, 17)), 1e-24);
  }
}

}  // namespace
}  // namespace rankwise::sparse
