// Ritz pairs of a search space. For a target inside the spectrum, harmonic Ritz vectors choose the part of
// the space to keep (Morgan, "Computing interior eigenvalues of large matrices", 1991). Functions that take
// the problem are collective.
#pragma once

#include "jd/problem.hpp"

namespace rankwise::jd {

struct Pair {
  std::int64_t column;
  double value;
  double residual;  ///< |Ax - value Bx|
  double weight;    ///< |Bx|
  double limit;     ///< the residual that the tolerance asks for, or that rounding x alone would cause
  double floor;     ///< the residual that rounding in the products with A and B may cause

  bool is_converged() const { return residual <= limit; }
  double excess() const { return is_converged() ? 1 : residual / std::max(limit, 1e-300); }

  /// About how far the value may be from an eigenvalue.
  double error() const { return residual / weight; }
};

struct Pairs {
  std::vector<Pair> list;  ///< nearest to the target first
  dense::Vectors vectors;
  dense::Vectors residuals;
  bool is_interior = false;  ///< whether a value is below the target

  std::int64_t size() const { return std::ssize(list); }
  std::span<const Pair> first(std::int64_t count) const {
    return std::span(list).first(std::min(count, size()));
  }
};

/// The vectors' columns of the `pairs` for which the predicate holds.
template <class Predicate>
std::vector<std::int64_t> columns_where(std::span<const Pair> pairs, Predicate holds) {
  std::vector<std::int64_t> columns;
  for (const Pair& pair : pairs) {
    if (std::invoke(holds, pair)) columns.push_back(pair.column);
  }
  return columns;
}

/// The best `count` pairs in the span of the `space`.
Pairs extract_pairs(Problem& problem, dense::Vectors space, std::int64_t count);

/// The `reach` of a pair. Inside the spectrum the residual counts too, as a mixture of far eigenvectors can
/// have any value.
double nearness(const Problem& problem, const Pairs& pairs, const Pair& pair);

}  // namespace rankwise::jd
