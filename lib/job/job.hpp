// What a running algorithm sees of its surroundings. Nothing here is collective.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "job/progress.hpp"

namespace rankwise {

enum class Phase { read, compute, write };

class Job {
 public:
  /// Integers are added up over the ranks for the stats file; any other value is taken from rank 0.
  using Counter = std::variant<std::int64_t, double, std::string>;

  /// A job that prints nothing, for ranks other than 0 and for tests.
  Job() = default;
  /// A job that prints to standard error under the tool's name.
  Job(std::string tool, bool show_progress);

  /// Charges the time until the end of its scope to a phase. All other time is `compute`.
  class [[nodiscard]] PhaseScope {
   public:
    PhaseScope(Job& job, Phase phase) : job_(job), outer_(job.switch_to(phase)) {}
    ~PhaseScope() { job_.switch_to(outer_); }
    PhaseScope(const PhaseScope&) = delete;
    PhaseScope& operator=(const PhaseScope&) = delete;

   private:
    Job& job_;
    Phase outer_;
  };

  PhaseScope enter(Phase phase) { return {*this, phase}; }
  double seconds(Phase phase) const;

  /// Adds this rank's share to a counter.
  void count(const std::string& name, std::int64_t amount);
  void record(const std::string& name, Counter value) { counters_[name] = std::move(value); }
  const std::map<std::string, Counter>& counters() const { return counters_; }

  int threads() const { return threads_; }
  void set_threads(int threads) { threads_ = threads; }

  /// Reports that `done` of `total` units are finished; `total` is 0 if unknown. Prints at most once a
  /// second.
  void progress(double done, double total, std::string_view unit);

  /// One line for standard error, such as the columns that were left out. It waits for `print_notes`, so that
  /// a run that fails prints its error alone.
  void note(std::string_view message) { notes_.emplace_back(message); }
  void print_notes();

 private:
  using Clock = std::chrono::steady_clock;

  Phase switch_to(Phase phase);

  std::string tool_;
  int threads_ = 1;
  std::optional<ProgressMeter> meter_;
  std::map<std::string, Counter> counters_;
  std::vector<std::string> notes_;
  Phase phase_ = Phase::compute;
  Clock::time_point phase_start_ = Clock::now();
  std::array<Clock::duration, 3> spent_{};
};

/// Writes "TOOL: message" to standard error as one line, with control characters made visible.
void print_diagnostic(std::string_view tool, std::string_view message);

}  // namespace rankwise
