// Polynomial filters, applied through the residual. For a Ritz pair, p(A) x = p(value) x + q(A) r, and the
// recurrence runs for the second term alone. Its rounding errors shrink with the residual, so floats do for
// most matrices (Kodali, Ramakrishnan and Motamarri, "Residual-based Chebyshev filtered subspace iteration",
// 2025).
#pragma once

#include "jd/pairs.hpp"
#include "sparse/recurrence.hpp"

namespace rankwise::jd {

struct Filter {
  double low;  ///< the interval that is mapped to [-1, 1]
  double high;
  std::vector<double> coefficients{};  ///< of Chebyshev's polynomials of the first kind
  bool needs_doubles = false;

  std::int64_t degree() const { return std::ssize(coefficients) - 1; }
  double mapped(double value) const { return (2 * value - high - low) / (high - low); }
};

class FilterRunner {
 public:
  explicit FilterRunner(Problem& problem);

  /// Collective. Overwrites the vectors of the `chosen` pairs with p(A) x or, unless it `keeps_vectors`, with
  /// q(A) r.
  void apply(const Filter& filter, std::span<const Pair> chosen, const dense::Vectors& residuals,
             bool keeps_vectors, dense::Vectors& vectors);

  /// Each on one cache line of vectors.
  std::int64_t products() const { return products_; }

 private:
  template <class T>
  void apply_as(std::optional<sparse::Recurrence<T>>& recurrence, const Filter& filter,
                std::span<const Pair> chosen, const dense::Vectors& residuals, bool keeps_vectors,
                dense::Vectors& vectors);

  Problem& problem_;
  std::vector<double> inverse_mass_;  ///< of its diagonal stand-in
  std::optional<sparse::Recurrence<float>> in_floats_;
  std::optional<sparse::Recurrence<double>> in_doubles_;
  std::int64_t products_ = 0;
};

}  // namespace rankwise::jd
