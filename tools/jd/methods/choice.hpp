// Which method extends the space. Left to itself, it factors a matrix whose graph is thin, as a 2D mesh's is.
// Any other starts with filters, and is factored if they come to look dearer. Costs are counted, never timed,
// so that runs repeat.
#pragma once

#include "jd/methods/chebyshev.hpp"
#include "jd/methods/corrections.hpp"
#include "jd/methods/shift_invert.hpp"
#include "job/job.hpp"

namespace rankwise::jd {

struct Strategy {
  enum class Kind { automatic, batched_qr, shift_invert, chebyshev };

  Kind kind = Kind::automatic;
  std::optional<std::int64_t> block_size{};
  std::int64_t most_iterations = INT64_MAX;
  const cuda::Gpu* gpu = nullptr;  ///< for batched_qr
};

/// Members are collective unless const.
class Choice {
 public:
  Choice(Problem& problem, const Strategy& strategy) : problem_(problem), strategy_(strategy) {}

  Method& method_for(const Pairs& pairs, const Demand& demand);

  /// A solver whose factorisations cost little beside the search, or null.
  sparse::ShiftedSolver* cheap_solver();

  void record(Job& job) const;

 private:
  sparse::ShiftedSolver& solver();
  bool filters_look_dearer(const Pairs& pairs, const Demand& demand);

  Problem& problem_;
  Strategy strategy_;
  std::optional<bool> is_thin_;
  std::optional<sparse::ShiftedSolver> solver_;
  std::optional<Chebyshev> chebyshev_;
  std::optional<ShiftInvert> shift_invert_;
  std::optional<Corrections> corrections_;
};

}  // namespace rankwise::jd
