// Peers first run a small heat, and only the leaders run the case itself. Each runs in a child process with
// limits on time and memory, since some need minutes or tens of gigabytes for a case that others find easy.
#include "race.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <ctime>
#include <map>

#include "align/core/aligner.hpp"
#include "peers.hpp"
#include "rankwise/error.hpp"

namespace rankwise::align::bench {
namespace {

constexpr rlim_t peer_memory_bytes = 3ULL << 30;
constexpr double heat_seconds = 0.01;
constexpr double final_seconds = 0.15;

enum class Verdict { failed, right, wrong, cut_off };

struct Timing {
  Verdict verdict = Verdict::failed;
  double seconds = 0;
};

/// The process's own clock moves only in ticks while `limit_time` has a timer on it.
double cpu_seconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// Repeats `work` until it has taken `budget` seconds in all.
double median_seconds(double budget, const std::function<void()>& work) {
  std::vector<double> times;
  for (double total = 0; total < budget; total += times.back()) {
    const double start = cpu_seconds();
    work();
    times.push_back(cpu_seconds() - start);
  }
  std::ranges::sort(times);
  return times[(times.size() - 1) / 2];
}

/// A workload with our scores and time.
struct Course {
  Course(const Case& task, double seconds) : work(task), budget(seconds) {
    Aligner aligner(work.scoring, work.mode);
    const std::vector<Pair> pairs = work.pairs();
    std::vector<Alignment> results(pairs.size());
    our_seconds = median_seconds(budget, [&] { aligner.align(pairs, work.detail, results); });
    for (const Alignment& result : results) scores.push_back(result.score);
  }

  Workload work;
  double budget;
  double our_seconds = 0;
  std::vector<Score> scores;
};

/// SIGPROF ends the process once it has used this much more CPU time.
void limit_time(double seconds) {
  itimerval timer = {};
  timer.it_value = {static_cast<time_t>(seconds), static_cast<suseconds_t>(std::fmod(seconds, 1) * 1e6)};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

Timing time_in_child(const Peer& peer, const Course& course, double limit) {
  const rlimit memory = {peer_memory_bytes, peer_memory_bytes};
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CORE, &no_core);
  close(STDERR_FILENO);
  std::vector<Score> scores(course.scores.size());
  const Run run = peer.prepare(course.work);
  const double seconds = median_seconds(course.budget, [&] {
    limit_time(limit);
    run(scores);
  });
  if (course.work.mode == Mode::overlap) {  // the peers overlook the empty overlap
    for (Score& score : scores) score = std::max<Score>(score, 0);
  }
  return {scores == course.scores ? Verdict::right : Verdict::wrong, seconds};
}

Timing time_peer(const Peer& peer, const Course& course, double limit) {
  static auto* const shared = static_cast<Timing*>(
      mmap(nullptr, sizeof(Timing), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  *shared = {};
  std::fflush(stdout);
  const pid_t child = fork();
  if (child < 0) throw failure("cannot start a process for " + peer.name);
  if (child == 0) _exit(capture_error([&] { *shared = time_in_child(peer, course, limit); }) ? 1 : 0);
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) return {Verdict::cut_off, limit};
  if (shared->verdict == Verdict::wrong && peer.is_oracle)
    throw failure("our scores differ from " + peer.name);
  return *shared;
}

std::vector<Peer> peers_for(const Case& task, Score top_score, const Rules& rules) {
  const bool edit_distance = task.scoring.match == 0;
  std::vector<Peer> peers;
  const auto enter = [&](const char* library, const std::vector<Peer>& entries) {
    if (rules.libraries.contains(library)) peers.insert(peers.end(), entries.begin(), entries.end());
  };
  if (edit_distance) {
    enter("edlib", edlib_peers(task));
    return peers;
  }
  enter("seqan", seqan_peers(task));
  enter("ksw2", ksw2_peers(task));
  enter("parasail", parasail_peers(task, top_score));
  enter("wfa", wfa_peers(task));
  return peers;
}

/// Fewer pairs or, for long ones, shorter: every peer's time is about quadratic in the length.
Case heat_of(Case task) {
  if (task.count > 1) task.count = std::max(task.count / 16, std::min(task.count, 32));
  task.length = std::min(task.length, std::max(4000, task.length / 16));
  return task;
}

class Race {
 public:
  Race(const Case& task, const Rules& rules) : rules_(rules), course_(task, final_seconds) {
    result_.our_seconds = course_.our_seconds;
  }

  RaceResult run() {
    const std::vector<Peer> peers = peers_for(course_.work, std::ranges::max(course_.scores), rules_);
    if (!peers.empty()) run_final(run_heat(peers));
    return result_;
  }

 private:
  using Ranking = std::multimap<double, const Peer*>;

  Timing time(const Peer& peer, const Course& course, double limit) {
    const Timing timing = time_peer(peer, course, limit);
    if (timing.verdict == Verdict::wrong) result_.wrong_peers.insert(peer.name);
    if (rules_.verbose) {
      constexpr std::array verdicts = {"failed", "right", "wrong", "cut off"};
      fmt::print(stderr, "{} x {}: {}: {}, {:.6f} s\n", course.work.count, course.work.length, peer.name,
                 verdicts[static_cast<int>(timing.verdict)], timing.seconds);
    }
    return timing;
  }

  Ranking run_heat(const std::vector<Peer>& peers) {
    const Course heat(heat_of(course_.work), heat_seconds);
    Ranking ranking;
    for (const Peer& peer : peers) {
      const double limit =
          ranking.empty() ? rules_.cutoff_seconds : 4 * ranking.begin()->first + heat_seconds;
      const Timing timing = time(peer, heat, limit);
      if (timing.verdict == Verdict::right || timing.verdict == Verdict::cut_off) {
        ranking.emplace(timing.seconds, &peer);
      }
    }
    return ranking;
  }

  /// Runs the heat's best peer that manages the case, and those that were close behind it.
  void run_final(const Ranking& ranking) {
    double limit = std::max<double>(rules_.cutoff_seconds, 3 * course_.our_seconds);
    double slowest_qualifier = HUGE_VAL;
    for (const auto& [heat_time, peer] : ranking) {
      if (heat_time > slowest_qualifier || result_.peer_cut_off) break;
      const Timing timing = time(*peer, course_, limit);
      if (timing.verdict == Verdict::failed || timing.verdict == Verdict::wrong) continue;
      if (result_.peer.empty() || timing.seconds < result_.peer_seconds) {
        result_.peer = peer->name;
        result_.peer_seconds = timing.seconds;
        result_.peer_cut_off = timing.verdict == Verdict::cut_off;
      }
      limit = 1.5 * result_.peer_seconds + heat_seconds;
      slowest_qualifier = std::min(slowest_qualifier, heat_time * (timing.seconds < 1 ? 1.6 : 1.15));
    }
  }

  const Rules& rules_;
  Course course_;
  RaceResult result_;
};

}  // namespace

RaceResult race(const Case& task, const Rules& rules) { return Race(task, rules).run(); }

}  // namespace rankwise::align::bench
