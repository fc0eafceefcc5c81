// Block Lanczos for (A - shift B)^-1 B, with full reorthogonalisation (Grimes, Lewis and Simon, "A shifted
// block Lanczos algorithm for solving sparse symmetric generalized eigenproblems", 1994). A block is one
// strip.
#pragma once

#include "jd/problem.hpp"
#include "sparse/shifted_solver.hpp"

namespace rankwise::jd {

struct LanczosLimits {
  std::int64_t wanted;  ///< beside the locked vectors
  std::int64_t most_steps;
  double step_cost;       ///< in nanoseconds
  std::int64_t patience;  ///< the steps before it may give up on the shift
};

/// The wanted eigenvalues lie close together and far from the shift.
struct ShiftAdvice {
  double nearest;  ///< of them
  double offset;   ///< from there to a better shift
};

struct LanczosResult {
  dense::Vectors vectors;  ///< Ritz vectors: those wanted and a few more, if there were steps enough
  std::int64_t steps;
  bool has_converged;
  std::optional<ShiftAdvice> advice;
};

/// Collective. It uses the solver's factor, and stays orthogonal to the orthonormal `locked` vectors.
LanczosResult run_lanczos(Problem& problem, sparse::ShiftedSolver& solver, const dense::Vectors& locked,
                          dense::Vectors start, const LanczosLimits& limits);

}  // namespace rankwise::jd
