#include <array>
#include <cmath>

#include "peers.hpp"
#include "rankwise/communicator.hpp"

// NOLINTBEGIN(readability-identifier-naming): ScaLAPACK has no header
extern "C" {
void Cblacs_get(int, int, int*);
void Cblacs_gridinit(int*, const char*, int, int);
void Cblacs_gridexit(int);
void pdgeqrf_(const int*, const int*, double*, const int*, const int*, const int*, double*, double*,
              const int*, int*);
}
// NOLINTEND(readability-identifier-naming)

namespace rankwise::dense::bench {

/// On one column of ranks, with one block of rows each.
double pdgeqrf(const Task& task) {
  const Communicator comm;
  int context = 0;
  Cblacs_get(0, 0, &context);
  Cblacs_gridinit(&context, "R", comm.size(), 1);
  const int own_rows = static_cast<int>(task.a.rows);
  const int m = own_rows * comm.size();
  const int n = static_cast<int>(task.a.columns);
  const std::array<int, 9> layout{1, context, m, n, own_rows, task.block_columns, 0, 0, own_rows};
  static std::vector<double> work;
  work.resize(static_cast<std::size_t>(task.block_columns) * (own_rows + n + task.block_columns));
  std::vector<double> factors(n);
  const int size = static_cast<int>(work.size());
  const int first = 1;
  int info = 0;
  pdgeqrf_(&m, &n, task.a.values.data(), &first, &first, layout.data(), factors.data(), work.data(), &size,
           &info);
  Cblacs_gridexit(context);
  return std::abs(task.a(n - 1, n - 1));
}

}  // namespace rankwise::dense::bench
