// Q must be orthogonal and QR the matrix, column by column, as measured in extended precision.
#include <cmath>
#include <cstdio>
#include <random>

#include "cuda/check/checks.hpp"
#include "cuda/module/streamed_qr.hpp"

namespace rankwise::cuda {
namespace {

using dense::Matrix;

enum class Kind { normal, dependent, extreme, graded };

Matrix draw_matrix(std::mt19937& random, std::int64_t rows, std::int64_t columns, Kind kind) {
  Matrix a(rows, columns);
  for (std::int64_t j = 0; j < columns; ++j) {
    const double unit = kind == Kind::extreme ? std::array{1e300, 1e-300, 1.0, 0.0}[random() % 4] : 1;
    const double novelty = j == 0 ? 1 : kind == Kind::graded ? 1e-13 : j % 3 == 0 ? 1 : 0;
    for (std::int64_t i = 0; i < rows; ++i) {
      a(i, j) = unit * std::normal_distribution()(random);
      if (j > 0 && (kind == Kind::dependent || kind == Kind::graded))
        a(i, j) = a(i, j - 1) + novelty * a(i, j);
    }
  }
  return a;
}

/// The worse of two errors, which is NaN if either is.
long double worse(long double a, long double b) { return std::isnan(a) || a > b ? a : b; }

double loss_of_orthogonality(const Matrix& q) {
  long double worst = 0;
  for (std::int64_t j = 0; j < q.columns; ++j) {
    for (std::int64_t k = 0; k <= j; ++k) {
      long double sum = j == k ? -1 : 0;
      for (std::int64_t i = 0; i < q.rows; ++i) sum += static_cast<long double>(q(i, j)) * q(i, k);
      worst = worse(worst, std::abs(sum));
    }
  }
  return static_cast<double>(worst);
}

double backward_error(const Matrix& a, const Matrix& q, const Matrix& r) {
  long double worst = 0;
  for (std::int64_t j = 0; j < a.columns; ++j) {
    std::vector<long double> rest(a.column(j).begin(), a.column(j).end());
    const auto length = [&] {
      return std::sqrt(std::inner_product(rest.begin(), rest.end(), rest.begin(), 0.0L));
    };
    const long double whole = length();
    for (std::int64_t k = 0; k < std::min(j + 1, r.rows); ++k) {
      for (std::int64_t i = 0; i < a.rows; ++i) rest[i] -= static_cast<long double>(q(i, k)) * r(k, j);
    }
    worst = worse(worst, whole == 0 ? length() : length() / whole);
  }
  return static_cast<double>(worst);
}

Matrix factor_in_pieces(dense::RowQr& qr, const Matrix& a, std::mt19937 random) {
  for (std::int64_t first = 0, count = 0; first < a.rows; first += count) {
    count = std::uniform_int_distribution<std::int64_t>(0, a.rows - first)(random);
    dense::Columns columns = a.view();
    for (const double*& column : columns) column += first;
    qr.add_rows(columns, count);
  }
  return qr.finish();
}

}  // namespace

void check_dense() {
  struct Case {
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t block_rows;
  };
  std::mt19937 random(1);
  for (const auto [rows, columns, block_rows] : std::initializer_list<Case>{{1, 1, 32},
                                                                            {1, 70, 32},
                                                                            {5, 13, 64},
                                                                            {33, 33, 64},
                                                                            {45, 300, 32},
                                                                            {1024, 8, 1024},
                                                                            {1025, 3, 1024},
                                                                            {70'001, 7, 65'536},
                                                                            {9000, 16, 2048},
                                                                            {4096, 17, 1024},
                                                                            {20'000, 32, 32'768},
                                                                            {3001, 65, 992},
                                                                            {700, 200, 4096}}) {
    double worst = 0;
    for (const Kind kind : {Kind::normal, Kind::dependent, Kind::extreme, Kind::graded}) {
      const Matrix a = draw_matrix(random, rows, columns, kind);
      StreamedQr only_r(columns, false, block_rows);
      StreamedQr with_q(columns, true, block_rows);
      const Matrix r = factor_in_pieces(with_q, a, random);
      expect(r.rows == std::min(rows, columns) && r.values == factor_in_pieces(only_r, a, random).values,
             "R depends on whether Q is kept");
      with_q.form_q(Matrix::identity(r.rows));
      const Matrix q = with_q.take_rows(rows, r.rows);
      worst = static_cast<double>(worse(worst, worse(loss_of_orthogonality(q), backward_error(a, q, r))));
    }
    std::printf("QR of %ld x %ld: error %.1e\n", rows, columns, worst);
    expect(worst < 1e-14, "the error is too large");
  }
}

}  // namespace rankwise::cuda
