#include <SuiteSparseQR.hpp>
#include <algorithm>

#include "peers.hpp"

namespace bench {

std::vector<double> by_spqr(const Matrix& matrix, const std::vector<double>& shifts,
                            std::vector<double> side) {
  cholmod_common common;
  cholmod_l_start(&common);
  const std::size_t order = matrix.order();
  cholmod_sparse* a =
      cholmod_l_allocate_sparse(order, order, matrix.values.size(), 1, 1, 0, CHOLMOD_REAL, &common);
  std::ranges::copy(matrix.starts, static_cast<SuiteSparse_long*>(a->p));
  std::ranges::copy(matrix.indices, static_cast<SuiteSparse_long*>(a->i));
  auto* values = static_cast<double*>(a->x);
  std::ranges::copy(matrix.values, values);
  cholmod_dense b{order, 1, order, order, side.data(), nullptr, CHOLMOD_REAL, CHOLMOD_DOUBLE};

  auto* qr = SuiteSparseQR_symbolic<double>(SPQR_ORDERING_DEFAULT, 0, a, &common);
  std::vector<double> solutions;
  for (const double shift : shifts) {
    for (int row = 0; row < matrix.order(); ++row) {
      for (int at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at)
        values[at] = matrix.values[at] - (matrix.indices[at] == row ? shift : 0);
    }
    SuiteSparseQR_numeric<double>(SPQR_NO_TOL, a, qr, &common);
    cholmod_dense* reflected = SuiteSparseQR_qmult<double>(SPQR_QTX, qr, &b, &common);
    cholmod_dense* x = SuiteSparseQR_solve<double>(SPQR_RETX_EQUALS_B, qr, reflected, &common);
    solutions.insert(solutions.end(), static_cast<double*>(x->x), static_cast<double*>(x->x) + order);
    cholmod_l_free_dense(&reflected, &common);
    cholmod_l_free_dense(&x, &common);
  }
  SuiteSparseQR_free<double>(&qr, &common);
  cholmod_l_free_sparse(&a, &common);
  cholmod_l_finish(&common);
  return solutions;
}

}  // namespace bench
