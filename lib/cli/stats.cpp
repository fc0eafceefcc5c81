#include "cli/stats.hpp"

#include <ctime>
#include <fstream>
#include <nlohmann/json.hpp>

#include "rankwise/collectives.hpp"

namespace rankwise {
namespace {

using Json = nlohmann::ordered_json;

struct Tally {
  std::string name;
  std::int64_t amount = 0;

  auto fields() { return std::tie(name, amount); }
};

struct RankReport {
  double cpu_seconds = 0;
  std::int64_t peak_rss_bytes = 0;
  std::uint64_t bytes_sent = 0;
  std::vector<Tally> tallies;

  auto fields() { return std::tie(cpu_seconds, peak_rss_bytes, bytes_sent, tallies); }
};

/// Not getrusage, whose figure starts from the size of the process that launched this one.
std::int64_t peak_rss_bytes() {
  std::ifstream status("/proc/self/status");
  std::int64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024;
}

RankReport report_of(const Communicator& comm, const Job& job) {
  RankReport report{
      static_cast<double>(std::clock()) / CLOCKS_PER_SEC, peak_rss_bytes(), comm.bytes_sent(), {}};
  for (const auto& [name, counter] : job.counters()) {
    if (const auto* amount = std::get_if<std::int64_t>(&counter)) report.tallies.push_back({name, *amount});
  }
  return report;
}

Json merged_counters(const Job& job, const std::vector<RankReport>& reports) {
  std::map<std::string, Job::Counter> merged = job.counters();
  for (const RankReport& report : std::span(reports).subspan(1)) {
    for (const Tally& tally : report.tallies) std::get<std::int64_t>(merged[tally.name]) += tally.amount;
  }
  Json counters = Json::object();
  for (const auto& [name, counter] : merged) {
    counters[name] = std::visit([](const auto& value) { return Json(value); }, counter);
  }
  return counters;
}

}  // namespace

std::string collect_stats(const Communicator& comm, const Job& job) {
  const std::vector<RankReport> reports = gather(comm, report_of(comm, job));
  if (!comm.is_root()) return "";

  const double read = job.seconds(Phase::read);
  const double compute = job.seconds(Phase::compute);
  const double write = job.seconds(Phase::write);
  Json stats = {{"ranks", comm.size()}, {"threads", job.threads()}};
  stats["seconds"] = {
      {"read", read}, {"compute", compute}, {"write", write}, {"total", read + compute + write}};
  for (const RankReport& report : reports) {
    stats["per_rank"].push_back({{"cpu_seconds", report.cpu_seconds},
                                 {"peak_rss_bytes", report.peak_rss_bytes},
                                 {"bytes_sent", report.bytes_sent}});
  }
  stats["counters"] = merged_counters(job, reports);
  return stats.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace rankwise
