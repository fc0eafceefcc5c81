// Many least-squares systems of one pattern, eight at a time, with a system in each lane of a vector. Nothing
// here is collective.
#pragma once

#include <array>

#include "dense/strip.hpp"
#include "io/large_array.hpp"
#include "sparse/qr_view.hpp"

namespace rankwise::sparse {

constexpr std::int64_t batch_size = dense::strip_width;

/// Each number of a batch is a line with a lane for each system or, if complex, two: the real parts and the
/// imaginary ones.
class BatchedQr {
 public:
  /// It keeps the plan, which is not singular.
  BatchedQr(const QrPlan& plan, bool is_complex);

  static double bytes_needed(const QrPlan& plan, bool is_complex);

  /// To be filled before each solve.
  double* values() { return arrays_.values.data(); }
  double* side(int index) { return arrays_.sides.data() + index * arrays_.sides.size() / plan_.sides; }

  /// Returns each system's estimate, as `QrSystem` does after so many `sweeps` of balancing.
  std::array<double, batch_size> solve(int sweeps = 0);

  const double* solution(int index) const {
    return arrays_.solutions.data() + index * arrays_.solutions.size() / plan_.sides;
  }

 private:
  const QrPlan& plan_;
  bool is_complex_;
  LargeArray<double> memory_;
  QrArrays<std::span<double>> arrays_;
};

}  // namespace rankwise::sparse
