// Solves one rank's systems: all on a GPU, or else in batches where the fronts are small, and one by one with
// SPQR where they are not.
#pragma once

#include <optional>

#include "batchqr/family.hpp"
#include "cuda/gpu.hpp"
#include "io/table/complex_rows.hpp"
#include "job/job.hpp"
#include "sparse/batched_qr.hpp"

namespace rankwise::batchqr {

/// Nothing here is collective.
class Solver {
 public:
  /// Analyses the pattern, with the care that about so many `systems` repay. A batch may take `memory` bytes.
  /// It keeps the references, and the `gpu`, which may be null.
  Solver(const Family& family, std::int64_t systems, double memory, Job& job, const cuda::Gpu* gpu);

  /// How many to give `solve`.
  static std::int64_t systems_at_once(const Family& family, bool on_gpu, double memory);

  /// Each argument and the result have a row for each system. That of a singular system is NaN. One row of
  /// `sides` serves all.
  ComplexRows solve(const ComplexRows& parameters, const ComplexRows& sides);

 private:
  struct Systems;

  bool prefers_batch(std::int64_t count, bool is_complex) const;
  void solve_some(Systems& systems);
  void solve_batch(Systems& systems, bool is_complex);
  template <class T>
  void solve_each(Systems& systems);
  template <class T>
  void solve_on_gpu(Systems& systems);

  const Family& family_;
  double memory_;
  Job& job_;
  const cuda::Gpu* gpu_;
  sparse::QrPlan plan_;
  std::unique_ptr<cuda::SystemSolver> on_gpu_;
  std::optional<sparse::BatchedQr> batch_;
  bool batch_is_complex_ = false;
  std::vector<double> parameter_lines_;
};

}  // namespace rankwise::batchqr
