#include "dense/tsqr.hpp"

#include <hwy/targets.h>

#include <cfloat>
#include <cmath>
#include <numeric>
#include <random>

#include "rankwise/collectives.hpp"
#include "support/properties.hpp"

namespace rankwise::dense {
namespace {

using test::pick;

/// With some columns that are zero, repeated or of extreme size, and perhaps zero rows.
Matrix pick_matrix(std::int64_t rows, std::int64_t columns) {
  std::mt19937 random(pick(0, 1 << 30));
  Matrix a(rows, columns);
  const std::int64_t zero_rows = pick(0, 3) == 0 ? pick<std::int64_t>(0, rows) : 0;
  for (std::int64_t j = 0; j < columns; ++j) {
    const int kind = pick(0, 9);
    const double scale = kind == 0 ? 0 : kind == 1 ? 1e300 : kind == 2 ? 1e-290 : 1;
    for (std::int64_t i = zero_rows; i < rows; ++i) {
      const double graded =
          kind == 4 ? std::pow(10.0, 80.0 * static_cast<double>(i) / static_cast<double>(rows)) : scale;
      a(i, j) = kind == 3 && j > 0 ? a(i, j - 1) : graded * std::uniform_real_distribution(-1.0, 1.0)(random);
    }
  }
  return a;
}

/// The largest error in Q R = A, against each column's largest entry.
double error_of_product(const Matrix& q, const Matrix& r, const Matrix& a, Range own) {
  double worst = 0;
  for (std::int64_t j = 0; j < a.columns; ++j) {
    double largest = DBL_MIN;
    for (const double value : a.column(j)) largest = std::max(largest, std::abs(value));
    for (std::int64_t i = 0; i < q.rows; ++i) {
      long double sum = -a(own.begin + i, j);
      for (std::int64_t k = 0; k < r.rows; ++k) sum += static_cast<long double>(q(i, k)) * r(k, j);
      const auto error = static_cast<double>(std::abs(sum) / largest);
      worst = error <= worst ? worst : error;  // which keeps a NaN
    }
  }
  return worst;
}

void check_factorisation(std::int64_t rows, std::int64_t columns) {
  const Communicator comm;
  const Matrix a = pick_matrix(rows, columns);
  const Range own = test::pick_cuts(rows, comm.size())[comm.rank()];
  Tsqr tsqr(comm, columns, /*keeps_q=*/true);
  for (const Range piece :
       {Range{own.begin, own.begin + own.size() / 3}, Range{own.begin + own.size() / 3, own.end}}) {
    tsqr.own().add_rows(a.part(piece.begin, piece.size(), 0, columns).view(), piece.size());
  }
  const Matrix r = tsqr.finish();
  RC_ASSERT(r.rows == std::min(rows, columns));
  tsqr.form_q(Matrix::identity(r.rows));
  const Matrix q = tsqr.own().take_rows(own.size(), r.rows);
  RC_ASSERT(error_of_product(q, r, a, own) < 2e-13);

  std::vector<double> products;
  for (std::int64_t i = 0; i < r.rows; ++i) {
    RC_ASSERT(r(i, i) >= 0);
    for (std::int64_t j = 0; j <= i; ++j) {
      RC_ASSERT(j == i || r(i, j) == 0);
      const long double unit = i == j && comm.is_root() ? 1 : 0;
      products.push_back(static_cast<double>(
          std::inner_product(q.column(i).begin(), q.column(i).end(), q.column(j).begin(), -unit)));
    }
  }
  for (const double error : all_reduce(comm, products, Elementwise<Sum<double>>{products.size()}))
    RC_ASSERT(std::abs(error) < 1e-14);
}

RC_GTEST_PROP(Tsqr, GivesOrthonormalQAndTriangularROnAnyTarget, ()) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  hwy::SetSupportedTargetsForTest(*rc::gen::elementOf(targets));
  const std::int64_t columns = pick(1, *rc::gen::element(3, 9, 30));
  check_factorisation(
      pick<std::int64_t>(0, *rc::gen::element<std::int64_t>(2 * columns, 1500, 60'000 / columns)), columns);
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace rankwise::dense
