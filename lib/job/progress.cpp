#include "job/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace rankwise {
namespace {

constexpr const char* erase_line = "\r\033[K";

std::string clock_time(double seconds) {
  const long long whole = std::llround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

std::string describe_progress(double done, double total, std::string_view unit, double elapsed_seconds) {
  if (total <= 0) return fmt::format("{:.0f} {} in {}", done, unit, clock_time(elapsed_seconds));
  const double share = std::min(done / total, 1.0);
  std::string text = fmt::format("{:.0f}% of {:.0f} {}", std::floor(100 * share), total, unit);
  if (share > 0) text += fmt::format(", {} left", clock_time(elapsed_seconds * (1 - share) / share));
  return text;
}

// A terminal shows progress unasked, so there a quick run stays silent.
ProgressMeter::ProgressMeter(std::string tool)
    : tool_(std::move(tool)),
      at_terminal_(isatty(STDERR_FILENO) != 0),
      next_report_seconds_(at_terminal_ ? 1 : 0) {}

void ProgressMeter::update(double done, double total, std::string_view unit) {
  const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (elapsed < next_report_seconds_) return;
  next_report_seconds_ = elapsed + (at_terminal_ ? 1 : std::clamp(elapsed / 10, 1.0, 300.0));
  const std::string line = fmt::format("{}: {}", tool_, describe_progress(done, total, unit, elapsed));
  std::fputs((at_terminal_ ? erase_line + line : line + '\n').c_str(), stderr);
  line_drawn_ = at_terminal_;
}

void ProgressMeter::erase() {
  if (std::exchange(line_drawn_, false)) std::fputs(erase_line, stderr);
}

}  // namespace rankwise
