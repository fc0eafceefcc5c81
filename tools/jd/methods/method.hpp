// How a search space is extended. Members are collective.
#pragma once

#include <string_view>

#include "jd/pairs.hpp"

namespace rankwise::jd {

struct Demand {
  std::int64_t wanted;  ///< the pairs that must converge
  std::int64_t iterations_left;
  int stalls;  ///< how many extensions in a row have brought no progress
};

struct Extension {
  dense::Vectors vectors;
  bool replaces = true;  ///< whether they are the whole next space, and not corrections to add to it
  std::int64_t iterations = 1;
};

class Method {
 public:
  virtual ~Method() = default;

  virtual std::string_view name() const = 0;

  /// After so many stalls it is given up.
  virtual int patience() const = 0;

  /// It may take the vectors that it replaces. If there are fewer pairs than wanted, they have converged and
  /// lack their residuals: the method then starts afresh beside them.
  virtual Extension extend(Pairs& pairs, const Demand& demand) = 0;
};

inline Extension with_random_vectors(Problem& problem, Pairs& pairs, std::int64_t count) {
  dense::VectorSpace& space = problem.space();
  space.append(pairs.vectors, space.random(std::min(count, space.dimension() - pairs.size())));
  return {std::move(pairs.vectors)};
}

inline bool is_open(const Pair& pair) { return !pair.is_converged(); }

}  // namespace rankwise::jd
