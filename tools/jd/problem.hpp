// An eigenproblem as the methods see it: scaled to numbers near 1, and mirrored so that its target is never
// near the top of the spectrum.
#pragma once

#include <cmath>
#include <optional>
#include <utility>

#include "dense/orthonormalise.hpp"
#include "rankwise/error.hpp"
#include "sparse/pencil.hpp"

namespace rankwise::jd {

struct Goal {
  std::int64_t count = 10;
  double target = -HUGE_VAL;  ///< infinite for an end of the spectrum
  double tolerance = 1e-8;
};

/// A row that is this many times another is a penalty beside it.
constexpr double far_ratio = 1e7;

/// What one pass over the entries shows. D is the diagonal matrix of B's row norms, and so B itself if that
/// is diagonal.
struct Survey {
  std::vector<double> a_norms;  ///< of this rank's rows, in the 1-norm
  std::vector<double> b_norms;
  double lower = 0;  ///< Gershgorin's bounds for the pair A, D
  double upper = 0;
  double least_quotient = 0;  ///< of the diagonals, which no smallest eigenvalue exceeds
  double least = 0;           ///< the least row of D^-1 A that is not zero
  double typical = 0;         ///< its median row, leaving out penalties
  double greatest = 0;        ///< its greatest row that is no penalty
  bool is_graded = false;     ///< whether the least is a `far_ratio` below some other
  bool has_diagonal_mass = false;
};

class Problem {
 public:
  /// Collective. B's diagonal is positive.
  Problem(const Communicator& comm, sparse::PencilRows rows, bool is_complex, const Goal& goal);

  const Communicator& comm() const { return pencil_.comm(); }
  sparse::Pencil& pencil() { return pencil_; }
  dense::VectorSpace& space() { return pencil_.space(); }
  const dense::Metric& metric() const { return metric_; }
  const Survey& survey() const { return survey_; }
  const Goal& goal() const { return goal_; }

  /// No eigenvalue is below this, which may be minus infinity.
  double lower_bound() const {
    return survey_.has_diagonal_mass ? survey_.lower : survey_.lower >= 0 ? 0 : -HUGE_VAL;
  }

  /// The value that is as far from the target but not below it. It orders by nearness, without the rounding
  /// of a difference.
  double reach(double value) const { return value >= goal_.target ? value : 2 * goal_.target - value; }

  /// How many vectors the memory has room for, beside `bytes` for each rank.
  std::int64_t room_for_vectors(double bytes = 0) const;

  // Back to the user's matrices.
  double user_value(double value) const {
    return std::ldexp(scaling_.sign * value, scaling_.a_exponent - scaling_.b_exponent) + 0.0;
  }
  double user_residual(double norm) const {
    return std::ldexp(norm, scaling_.a_exponent - scaling_.b_exponent / 2);
  }
  double user_vector_scale() const { return std::ldexp(1.0, -scaling_.b_exponent / 2); }

 private:
  struct Scaling {
    int a_exponent;
    int b_exponent;  ///< even
    double sign;
  };

  static Scaling scale(const Communicator& comm, sparse::PencilRows& rows, double target);

  Scaling scaling_;
  sparse::Pencil pencil_;
  dense::Metric metric_;
  Survey survey_;
  Goal goal_;
  double memory_;
};

}  // namespace rankwise::jd
