#include <cblas.h>
#include <lapack.h>

#include <cmath>

#include "peers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): Fortran's name
extern "C" void dlatsqr_(const int*, const int*, const int*, const int*, double*, const int*, double*,
                         const int*, double*, const int*, int*);

namespace rankwise::dense::bench {
namespace {

/// A task in the types that Fortran takes. The work arrays outlast it, so that no timed run pays for
/// their pages.
struct Call {
  explicit Call(const Task& task)
      : m(static_cast<int>(task.a.rows)), n(static_cast<int>(task.a.columns)), a(task.a.values.data()) {
    factors.resize(size);
    work.resize(size);
  }

  double last() const { return std::abs(a[(n - 1) * (std::int64_t{m} + 1)]); }

  double* identity() const {
    unit.assign(std::int64_t{m} * n, 0);
    for (std::int64_t j = 0; j < n; ++j) unit[j * m + j] = 1;
    return unit.data();
  }

  static constexpr int size = 1 << 24;
  static inline std::vector<double> factors, work, unit;
  int m;
  int n;
  double* a;
  int info = 0;
};

}  // namespace

double dgeqrf(const Task& task) {
  Call c(task);
  LAPACK_dgeqrf(&c.m, &c.n, c.a, &c.m, Call::factors.data(), Call::work.data(), &Call::size, &c.info);
  const double last = c.last();
  if (task.forms_q)
    LAPACK_dorgqr(&c.m, &c.n, &c.n, c.a, &c.m, Call::factors.data(), Call::work.data(), &Call::size, &c.info);
  return last;
}

double dgeqrt(const Task& task) {
  Call c(task);
  const int nb = task.block_columns;
  LAPACK_dgeqrt(&c.m, &c.n, &nb, c.a, &c.m, Call::factors.data(), &nb, Call::work.data(), &c.info);
  if (task.forms_q) {
    LAPACK_dgemqrt("L", "N", &c.m, &c.n, &c.n, &nb, c.a, &c.m, Call::factors.data(), &nb, c.identity(), &c.m,
                   Call::work.data(), &c.info);
  }
  return c.last();
}

double dgeqr(const Task& task) {
  Call c(task);
  LAPACK_dgeqr(&c.m, &c.n, c.a, &c.m, Call::factors.data(), &Call::size, Call::work.data(), &Call::size,
               &c.info);
  if (task.forms_q) {
    LAPACK_dgemqr("L", "N", &c.m, &c.n, &c.n, c.a, &c.m, Call::factors.data(), &Call::size, c.identity(),
                  &c.m, Call::work.data(), &Call::size, &c.info);
  }
  return c.last();
}

double dlatsqr(const Task& task) {
  Call c(task);
  const int mb = task.block_rows;
  const int nb = task.block_columns;
  dlatsqr_(&c.m, &c.n, &mb, &nb, c.a, &c.m, Call::factors.data(), &nb, Call::work.data(), &Call::size,
           &c.info);
  const double last = c.last();
  if (task.forms_q)
    LAPACK_dorgtsqr_row(&c.m, &c.n, &mb, &nb, c.a, &c.m, Call::factors.data(), &nb, Call::work.data(),
                        &Call::size, &c.info);
  return last;
}

double dgemm(const Task& task) {
  const Call c(task);
  cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, c.n, c.n, c.m, 1, c.a, c.m, c.a, c.m, 0,
              Call::work.data(), c.n);
  return Call::work.front();
}

}  // namespace rankwise::dense::bench
