#include "sparse/spqr.hpp"

#include <SuiteSparseQR.hpp>

#include "sparse/cholmod.hpp"
#include "sparse/scalar_qr.hpp"

namespace rankwise::sparse {
namespace {

template <class T>
constexpr int type_code = std::is_same_v<T, double> ? CHOLMOD_REAL : CHOLMOD_COMPLEX;

/// Returns the scales of the columns.
template <class T>
std::vector<T> scale(const QrPlan& plan, std::vector<T>& values, std::vector<T>& side, int sweeps) {
  using Scalar = std::conditional_t<std::is_same_v<T, double>, scalar::Real, scalar::Complex>;
  std::vector<T> scales(plan.pattern.columns);
  std::vector<Scalar> scratch(plan.pattern.columns);
  QrArrays<Scalar*> arrays{};
  arrays.solutions = scratch.data();
  arrays.values = reinterpret_cast<Scalar*>(values.data());
  arrays.sides = reinterpret_cast<Scalar*>(side.data());
  arrays.column_scales = reinterpret_cast<Scalar*>(scales.data());
  scalar::QrSystem<Scalar>(view_of(plan), arrays).scale(sweeps);
  return scales;
}

template <class T>
auto ordered_matrix(Cholmod& cholmod, const QrPlan& plan, const std::vector<T>& values) {
  const auto transposed = cholmod.transpose_of(plan.pattern, 0, type_code<T>);
  std::ranges::copy(values, static_cast<T*>(transposed->x));
  const std::vector<Index> places = inverse_permutation(plan.order);
  std::ranges::transform(plan.pattern.indices, static_cast<SuiteSparse_long*>(transposed->i),
                         [&](Index column) { return places[column]; });
  return cholmod.own(cholmod_l_transpose(transposed.get(), /*without conjugating*/ 1, cholmod.get()),
                     cholmod_l_free_sparse);
}

/// Solves with R in place, and returns the same estimate as `QrSystem::finish`. A column's diagonal entry is
/// its last.
template <class T>
double substitute(const cholmod_sparse& r, T* unknowns) {
  const auto* starts = static_cast<const SuiteSparse_long*>(r.p);
  const auto* rows = static_cast<const SuiteSparse_long*>(r.i);
  const auto* values = static_cast<const T*>(r.x);
  std::vector<T> probe(r.ncol);
  double estimate = 0;
  for (auto j = static_cast<std::int64_t>(r.ncol) - 1; j >= 0; --j) {
    const std::int64_t last = starts[j + 1] - 1;
    if (last < starts[j] || rows[last] != j) return INFINITY;
    const T x = unknowns[j] /= values[last];
    const T z = (probe[j] + (probe[j] == 0.0 ? 1 : probe[j] / std::abs(probe[j]))) / values[last];
    estimate += std::norm(z);
    for (std::int64_t at = starts[j]; at < last; ++at) {
      unknowns[rows[at]] -= values[at] * x;
      probe[rows[at]] -= values[at] * z;
    }
  }
  return estimate;
}

}  // namespace

template <class T>
SpqrSolution<T> solve_by_spqr(const QrPlan& plan, std::vector<T> values, std::vector<T> side, int sweeps) {
  std::vector<T> solution = scale(plan, values, side, sweeps);
  Cholmod cholmod;
  const auto matrix = ordered_matrix(cholmod, plan, values);
  const auto right =
      cholmod.own(cholmod_l_allocate_dense(side.size(), 1, side.size(), type_code<T>, cholmod.get()),
                  cholmod_l_free_dense);
  std::ranges::copy(side, static_cast<T*>(right->x));

  cholmod_dense* reflected = nullptr;
  cholmod_sparse* triangle = nullptr;
  SuiteSparse_long* moved = nullptr;  // stays null for a fixed order
  SuiteSparseQR<T>(SPQR_ORDERING_FIXED, SPQR_NO_TOL, plan.pattern.columns, matrix.get(), right.get(),
                   &reflected, &triangle, &moved, cholmod.get());
  const auto r = cholmod.own(triangle, cholmod_l_free_sparse);
  const auto unknowns = cholmod.own(reflected, cholmod_l_free_dense);
  T* x = static_cast<T*>(unknowns->x);
  const double estimate = substitute(*r, x);
  for (const Index column : plan.order) solution[column] *= *x++;
  return {std::move(solution), estimate};
}

template SpqrSolution<double> solve_by_spqr(const QrPlan&, std::vector<double>, std::vector<double>, int);
template SpqrSolution<std::complex<double>> solve_by_spqr(const QrPlan&, std::vector<std::complex<double>>,
                                                          std::vector<std::complex<double>>, int);

}  // namespace rankwise::sparse
