// One least-squares system by SuiteSparseQR (Davis, "Algorithm 915", 2011), whose level-3 kernels win once
// the fronts outgrow the cache. It is scaled and judged as a batch is. Nothing here is collective.
#pragma once

#include <complex>

#include "sparse/qr_plan.hpp"

namespace rankwise::sparse {

template <class T>
struct SpqrSolution {
  std::vector<T> unknowns;
  double estimate;
};

/// Takes the order of the columns from the plan. `T` is double or std::complex<double>.
template <class T>
SpqrSolution<T> solve_by_spqr(const QrPlan& plan, std::vector<T> values, std::vector<T> side, int sweeps = 0);

}  // namespace rankwise::sparse
