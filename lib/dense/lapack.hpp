// What the files that call LAPACK share.
#pragma once

#include <complex>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

#include "dense/matrix.hpp"
#include "rankwise/error.hpp"

extern "C" [[gnu::weak]] void openblas_set_num_threads(int count);

namespace rankwise::dense {

// The ranks already fill the cores.
inline const bool uses_one_thread = [] {
  if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
  return true;
}();

inline lapack_int size(std::int64_t count) { return static_cast<lapack_int>(count); }

template <class T>
lapack_int stride(const MatrixOf<T>& matrix) {
  return size(std::max<std::int64_t>(matrix.rows, 1));
}

inline void check(lapack_int info, const std::string& routine) {
  if (info == LAPACK_WORK_MEMORY_ERROR) throw std::bad_alloc();
  if (info != 0) throw failure("LAPACK's " + routine + " failed with the code " + std::to_string(info));
}

}  // namespace rankwise::dense
