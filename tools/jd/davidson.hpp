// The block Davidson iteration (Stathopoulos and Saad, "Restarting techniques for the (Jacobi-)Davidson
// symmetric eigenvalue methods", 1998): extract Ritz pairs, and let a method extend them. It restarts at
// every step, from the Ritz vectors and those of the step before. Converged pairs are locked softly: they
// stay in the space, but are not extended.
#pragma once

#include "jd/methods/choice.hpp"

namespace rankwise::jd {

/// Members are collective unless const.
class Davidson {
 public:
  Davidson(Problem& problem, Choice& choice, Job& job, std::int64_t most_iterations)
      : problem_(problem), choice_(choice), job_(job), iterations_left_(most_iterations) {}

  const Pairs& pairs() const { return pairs_; }
  Pairs take_pairs() { return std::move(pairs_); }
  std::int64_t iterations() const { return iterations_; }
  bool is_out_of_iterations() const { return iterations_left_ == 0; }

  /// The methods in the order of their use.
  const std::vector<std::string_view>& course() const { return course_; }

  /// For a matrix so small that the space can be all there is. Each returns whether the goal's pairs have
  /// converged.
  bool solve_whole();
  bool converge();

  /// Drops all but the converged pairs, and searches beside them from random vectors until the next
  /// eigenvalue shows.
  bool restart();

 private:
  bool iterate(std::int64_t wanted);
  void advance(const Demand& demand);
  void settle_for_floor(std::int64_t wanted);

  Problem& problem_;
  Choice& choice_;
  Job& job_;
  std::int64_t iterations_left_;
  std::int64_t iterations_ = 0;
  Pairs pairs_;
  dense::Vectors earlier_;
  int patience_ = 1;
  bool is_at_floor_ = false;
  std::vector<std::string_view> course_;
};

}  // namespace rankwise::jd
