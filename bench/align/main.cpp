// Races the aligner against its peers on every combination of the listed settings, one row for each.
#include <fmt/format.h>
#include <hwy/targets.h>

#include <map>

#include "align/scoring/matrices.hpp"
#include "cli/command_line.hpp"
#include "race.hpp"
#include "rankwise/session.hpp"

using namespace rankwise;
using namespace rankwise::align;
using namespace rankwise::align::bench;

namespace {

using Words = std::vector<std::string>;

struct Settings {
  Words scorings = {"unit", "affine"};
  Words modes = {"global"};
  Words lengths = {"150", "1000", "16000"};
  Words divergences = {"1", "10", "30", "unrelated"};
  Words details = {"score", "traceback"};
  Words peers = {"parasail", "wfa", "seqan", "ksw2", "edlib"};
  std::optional<int> count;
  bool one_query = false;
  unsigned seed = 1;
  int cutoff_seconds = 4;
  bool verbose = false;
  bool avx2 = false;
  std::string prefix;
};

Tool describe(Settings& settings) {
  return {.name = "bench-align",
          .summary = "Times the aligner's computation beside the fastest correct peer.",
          .options = {list_option("--scorings", "LIST", settings.scorings, "unit, affine, edit, protein"),
                      list_option("--modes", "LIST", settings.modes, "global, local, overlap, infix"),
                      list_option("--lengths", "LIST", settings.lengths, "Letters in a query"),
                      list_option("--divergences", "LIST", settings.divergences, "Percentages, or unrelated"),
                      list_option("--details", "LIST", settings.details, "score, traceback"),
                      list_option("--peers", "LIST", settings.peers,
                                  "parasail, wfa, seqan, ksw2, edlib, or none"),
                      integer_option("--count", "N", settings.count, 1, 1 << 30, "Pairs in a case"),
                      flag_option("--one-query", settings.one_query, "One query against many targets"),
                      integer_option("--seed", "N", settings.seed, 0U, ~0U, "Seed of the sequences"),
                      integer_option("--cutoff", "SECONDS", settings.cutoff_seconds, 1, 86400,
                                     "A peer's time limit"),
                      flag_option("--verbose", settings.verbose, "Print every peer's time on standard error"),
                      flag_option("--avx2", settings.avx2, "Keep our kernels off AVX-512"),
                      text_option("--write", "PREFIX", settings.prefix,
                                  "Only write the case to PREFIX-query.fa and PREFIX-target.fa")},
          .examples =
              {"bench-align --scorings affine --modes local --lengths 1000 --divergences 10 --peers none"},
          .run = {}};
}

template <class T>
T look_up(const std::string& word, const std::map<std::string, T>& meanings) {
  if (!meanings.contains(word)) throw bad_input(fmt::format("'{}' is not known; see --help", word));
  return meanings.at(word);
}

struct Row {
  std::string scoring, mode, length, divergence, detail;
};

Case case_of(const Row& row, const Settings& settings) {
  const int length = std::stoi(row.length);
  // Short pairs come in batches, and a long one alone.
  const int usual_count = length <= 300 ? 8192 : length <= 3000 ? 512 : settings.one_query ? 32 : 1;
  return {.scoring = look_up<Scoring>(row.scoring,
                                      {{"unit", {1, 0, 0, 1}},
                                       {"affine", {2, -4, 4, 2}},
                                       {"edit", {0, -1, 0, 1}},
                                       {"protein", {.gap_open = 11, .matrix = named_matrix("BLOSUM62")}}}),
          .mode = look_up<Mode>(row.mode, {{"global", Mode::global},
                                           {"local", Mode::local},
                                           {"overlap", Mode::overlap},
                                           {"infix", Mode::infix}}),
          .detail =
              look_up<Detail>(row.detail, {{"score", Detail::score_only}, {"traceback", Detail::traceback}}),
          .length = length,
          .count = settings.count.value_or(usual_count),
          .divergence =
              row.divergence == "unrelated" ? std::nullopt : std::optional(std::stod(row.divergence) / 100),
          .one_query = settings.one_query,
          .seed = settings.seed};
}

std::vector<Row> rows_of(const Settings& settings) {
  std::vector<Row> rows;
  for (const std::string& scoring : settings.scorings) {
    for (const std::string& mode : settings.modes) {
      for (const std::string& length : settings.lengths) {
        for (const std::string& divergence : settings.divergences) {
          for (const std::string& detail : settings.details) {
            rows.push_back({scoring, mode, length, divergence, detail});
          }
        }
      }
    }
  }
  return rows;
}

void print_race(const Row& row, const Case& task, const Rules& rules) {
  fmt::print("{}\t{}\t{}\t{}\t{}\t", row.scoring, row.mode, row.length, row.divergence, row.detail);
  const RaceResult result = race(task, rules);
  const auto rate = [&](double seconds) { return 1e-9 * task.length * task.length * task.count / seconds; };
  fmt::print("{:.1f}\t", rate(result.our_seconds));
  if (result.peer.empty()) {
    fmt::print("-\t-\t-");
  } else {
    fmt::print("{:.1f}\t{}{:.2f}\t{}", rate(result.peer_seconds), result.peer_cut_off ? ">" : "",
               result.peer_seconds / result.our_seconds, result.peer);
  }
  fmt::print("\t{}\n", fmt::join(result.wrong_peers, ","));
}

void run(const Settings& settings) {
  const std::vector<Row> rows = rows_of(settings);
  if (!settings.prefix.empty()) return Workload(case_of(rows.front(), settings)).write(settings.prefix);
  if (settings.avx2) hwy::DisableTargets(HWY_AVX2 - 1);  // better targets have lower bits
  const Rules rules = {
      {settings.peers.begin(), settings.peers.end()}, settings.cutoff_seconds, settings.verbose};
  fmt::print("scoring\tmode\tlength\tdivergence\tdetail\tgcups\tpeer_gcups\tratio\tpeer\twrong_peers\n");
  for (const Row& row : rows) {
    std::fflush(stdout);
    print_race(row, case_of(row, settings), rules);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const MpiSession session;
  const std::optional<Error> error = capture_error([&] {
    Settings settings;
    const auto help = parse_command_line(argc, argv, describe(settings), "");
    help ? fmt::print("{}", *help) : run(settings);
  });
  if (error) print_diagnostic("bench-align", error->what());
  return error ? static_cast<int>(error->code()) : 0;
}
