// Holds a plan and the room for its factors on the device, and takes systems there and back.
#pragma once

#include "cuda/gpu.hpp"
#include "cuda/module/fronts.hpp"

namespace rankwise::cuda {

/// The work space, and the numbers that come in and go out.
std::int64_t numbers_per_system(sparse::QrArrays<std::int64_t> lengths);

class BatchSolver final : public SystemSolver {
 public:
  /// It takes about `most_bytes` at most, or what one system needs.
  BatchSolver(const sparse::QrPlan& plan, bool is_complex, double most_bytes);

  void solve(const Systems& systems, int balancing_sweeps) override;

  // The steps of `solve`.
  std::vector<Range> parts_of(std::int64_t count) const;
  void upload(const Systems& systems, Range part);
  void solve_uploaded(int balancing_sweeps) const { solve_levels(batch_, levels_, balancing_sweeps); }
  void download(const Systems& systems, Range part) const;

 private:
  template <class T>
  const T* keep(const std::vector<T>& values);
  void describe_levels(const sparse::QrLevels& levels);
  void make_room(std::int64_t count);

  std::vector<DeviceArray<void>> plan_arrays_;
  std::vector<FrontLevel> levels_;
  DeviceBatch batch_{};
  sparse::QrArrays<std::int64_t> doubles_{};  ///< of one system
  std::int64_t work_doubles_ = 0;
  std::int64_t capacity_ = 0;
  std::int64_t room_ = 0;  ///< for so many systems
  DeviceArray<double> memory_;
};

}  // namespace rankwise::cuda
