#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace rankwise {

/// Progress on standard error: one line redrawn at a terminal, and lines at growing intervals in a log.
class ProgressMeter {
 public:
  explicit ProgressMeter(std::string tool);
  ~ProgressMeter() { erase(); }
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;

  void update(double done, double total, std::string_view unit);

  /// Clears the terminal's line for other text.
  void erase();

 private:
  std::string tool_;
  bool at_terminal_;
  bool line_drawn_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_report_seconds_;
};

/// "25% of 400 bytes, 0:00:30 left", or "100 bytes in 0:00:10" if `total` is 0.
std::string describe_progress(double done, double total, std::string_view unit, double elapsed_seconds);

}  // namespace rankwise
