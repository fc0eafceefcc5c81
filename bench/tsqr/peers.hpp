// Each peer overwrites this rank's rows of A, forms Q if asked to, and returns |R|'s last diagonal entry on
// rank 0.
#pragma once

#include "dense/matrix.hpp"

namespace rankwise::dense::bench {

struct Task {
  Matrix& a;
  bool forms_q;
  int block_rows;
  int block_columns;
};

double dgeqrf(const Task& task);
double dgeqrt(const Task& task);
double dgeqr(const Task& task);
double dlatsqr(const Task& task);
double eigen(const Task& task);
double pdgeqrf(const Task& task);

/// Not a factorisation: A'A by dgemm, which has as many operations as R.
double dgemm(const Task& task);

}  // namespace rankwise::dense::bench
