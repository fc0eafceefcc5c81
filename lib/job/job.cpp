#include "job/job.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cstdio>
#include <utility>

namespace rankwise {

Job::Job(std::string tool, bool show_progress) : tool_(std::move(tool)) {
  if (show_progress) meter_.emplace(tool_);
}

Phase Job::switch_to(Phase phase) {
  const Clock::time_point now = Clock::now();
  spent_[static_cast<std::size_t>(phase_)] += now - std::exchange(phase_start_, now);
  return std::exchange(phase_, phase);
}

double Job::seconds(Phase phase) const {
  const Clock::duration running = phase == phase_ ? Clock::now() - phase_start_ : Clock::duration();
  return std::chrono::duration<double>(spent_[static_cast<std::size_t>(phase)] + running).count();
}

void Job::count(const std::string& name, std::int64_t amount) {
  std::get<std::int64_t>(counters_[name]) += amount;
}

void Job::progress(double done, double total, std::string_view unit) {
  if (meter_) meter_->update(done, total, unit);
}

void Job::print_notes() {
  if (meter_) meter_->erase();
  for (const std::string& note : std::exchange(notes_, {})) {
    if (!tool_.empty()) print_diagnostic(tool_, note);
  }
}

void print_diagnostic(std::string_view tool, std::string_view message) {
  std::string line = fmt::format("{}: ", tool);
  for (const char letter : message) {
    const auto code = static_cast<unsigned char>(letter);
    line += std::iscntrl(code) != 0 ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  line += '\n';
  std::fputs(line.c_str(), stderr);
}

}  // namespace rankwise
