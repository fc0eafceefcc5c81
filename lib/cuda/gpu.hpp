// All that the tools know of a GPU. The module behind it is loaded by load.hpp, and throws `failure`.
#pragma once

#include <memory>
#include <string>

#include "dense/row_qr.hpp"
#include "sparse/qr_plan.hpp"

namespace rankwise::cuda {

/// One system after another. A complex number is two doubles.
struct Systems {
  std::span<const double> values;
  std::span<const double> sides;
  std::span<double> solutions;  ///< for square systems, may be the sides
  std::span<double> estimates;  ///< one each, as from `QrSystem::finish`
};

/// The plan stays on the device between calls. Each call factors its systems, and only solutions come back.
class SystemSolver {
 public:
  virtual ~SystemSolver() = default;

  /// Takes any number of systems, in as many parts as the device's memory needs.
  virtual void solve(const Systems& systems, int balancing_sweeps) = 0;
};

class Gpu {
 public:
  virtual ~Gpu() = default;

  virtual std::string name() const = 0;

  virtual std::unique_ptr<dense::RowQr> row_qr(std::int64_t columns, bool keeps_q) const = 0;

  /// Whether one real system fits in this rank's share of the device.
  virtual bool has_room_for(const sparse::QrPlan& plan) const = 0;

  /// The plan is not singular.
  virtual std::unique_ptr<SystemSolver> system_solver(const sparse::QrPlan& plan, bool is_complex) const = 0;
};

/// The module's one entry. The ranks of a node take its GPUs in turn. The caller owns the result.
extern "C" [[gnu::visibility("default")]] Gpu* rankwise_open_gpu(int rank_on_node, int ranks_on_node);

}  // namespace rankwise::cuda
