// Clenshaw's recurrence y(k) = M y(k-1) - y(k-2) + w(k) s on a distributed matrix, fused into the product.
//
// Several steps go down the rows together, each a bandwidth behind the last, so that they share the rows
// while those are in the cache. Rows near another rank's wait for the halo, and catch up afterwards (Lacey
// and others, "Cache blocking of distributed-memory parallel matrix power kernels", 2024).
#pragma once

#include "sparse/pencil.hpp"

namespace rankwise::sparse {

/// A row of vectors is one cache line of `T`.
template <class T>
class Recurrence {
 public:
  explicit Recurrence(Pencil& pencil);

  /// M = scale (D A - shift I), where D is the diagonal matrix of `row_scales`.
  void set_matrix(std::span<const double> row_scales, double shift, double scale);

  /// Collective. Starts from zeros, and takes a step for each line of `weights`. Returns the last y.
  dense::Vectors run(const dense::Vectors& source, std::span<const T> weights);

 private:
  struct Steps;

  void take_steps(const Steps& steps, std::int64_t count);

  Pencil& pencil_;
  LargeArray<T> inner_;
  std::vector<T> outer_;

  std::int64_t lag_ = 0;     ///< the most chunks that lie between a row and one of its columns
  std::vector<int> depths_;  ///< for each chunk, how many steps it can take without the halo
};

}  // namespace rankwise::sparse
