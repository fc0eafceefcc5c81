// Solves one rank's systems: in batches where the fronts are small, and one by one with SPQR where they are
// not.
#pragma once

#include <optional>

#include "batchqr/family.hpp"
#include "io/table/complex_rows.hpp"
#include "job/job.hpp"
#include "sparse/batched_qr.hpp"

namespace rankwise::batchqr {

/// Nothing here is collective.
class Solver {
 public:
  /// Analyses the pattern, with the care that about so many `systems` repay. A batch may take `memory` bytes.
  /// It keeps both references.
  Solver(const Family& family, std::int64_t systems, double memory, Job& job);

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

  const Family& family_;
  double memory_;
  Job& job_;
  sparse::QrPlan plan_;
  std::optional<sparse::BatchedQr> batch_;
  bool batch_is_complex_ = false;
  std::vector<double> parameter_lines_;
};

}  // namespace rankwise::batchqr
