// What the files that call SuiteSparse share.
#pragma once

#include <cholmod.h>

#include "rankwise/error.hpp"
#include "sparse/pattern.hpp"

namespace rankwise::sparse {

class Cholmod {
 public:
  Cholmod() {
    cholmod_l_start(&common_);
    common_.print = 0;
  }
  ~Cholmod() { cholmod_l_finish(&common_); }
  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;

  cholmod_common* get() { return &common_; }
  cholmod_common* operator->() { return &common_; }

  /// Takes over what a call has returned, or throws if it failed.
  template <class T>
  auto own(T* object, int (*release)(T**, cholmod_common*)) {
    if (object == nullptr && (common_.status == CHOLMOD_OUT_OF_MEMORY || common_.status == CHOLMOD_TOO_LARGE))
      throw std::bad_alloc();
    if (object == nullptr)
      throw failure("SuiteSparse failed with the code " + std::to_string(common_.status));
    const auto deleter = [this, release](T* owned) { release(&owned, &common_); };
    return std::unique_ptr<T, decltype(deleter)>(object, deleter);
  }

  /// The matrix whose columns are the pattern's rows.
  auto transpose_of(const Pattern& pattern, int symmetry, int type) {
    auto matrix = own(cholmod_l_allocate_sparse(pattern.columns, pattern.rows(), pattern.entries(),
                                                /*sorted=*/0, /*packed=*/1, symmetry, type, get()),
                      cholmod_l_free_sparse);
    std::ranges::copy(pattern.starts, static_cast<SuiteSparse_long*>(matrix->p));
    std::ranges::copy(pattern.indices, static_cast<SuiteSparse_long*>(matrix->i));
    return matrix;
  }

 private:
  cholmod_common common_{};
};

}  // namespace rankwise::sparse
