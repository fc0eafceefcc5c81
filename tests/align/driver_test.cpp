// The driver with tiny rounds and limits, so that small inputs are dealt, split and spread as large ones are.

#include <cmath>
#include <numeric>

#include "align/driver/pairing.hpp"
#include "align/output/sam_references.hpp"
#include "align/scoring/nucleotides.hpp"
#include "core/reference.hpp"
#include "support/properties.hpp"
#include "support/scratch_file.hpp"

namespace rankwise::align {
namespace {

using test::pick;

const Scoring scoring = {2, -3, 2, 1};

/// Mostly short records, some empty, and now and then a much longer one.
Share pick_records(int count) {
  Records records;
  for (int number = 1; number <= count; ++number) {
    const int length = pick(0, 7) == 0 ? pick(0, 1) * 90 : pick(1, 12);
    const auto letters = *rc::gen::container<std::string>(length, rc::gen::element('A', 'C', 'G', 'T'));
    records.append({std::to_string(number), letters, "", {number}});
  }
  Share share;
  share.append(std::move(records));
  add_reverse_complements(share);
  return share;
}

std::string fasta_of(const Share& share) {
  Text text;
  for (const Record& record : share.records) text << '>' << record.name << '\n' << record.letters << '\n';
  return std::string(text.view());
}

struct Task {
  Task() {
    if (pick(0, 1) == 0) request.selection.best = pick(1, 4);
    if (pick(0, 2) == 0) request.selection.min_score = pick(-10, 10);
  }

  bool zip = pick(0, 2) == 0;
  Share queries = pick_records(pick(0, 9));
  Share targets = pick_records(zip ? static_cast<int>(queries.records.size()) : pick(0, 9));
  Mode mode = static_cast<Mode>(pick(0, 3));
  Request request = {*rc::gen::element(&scores_format, &tsv_format, &sam_format), {}, pick(0, 1) == 1};
};

using Result = std::pair<Hit, Alignment>;

std::vector<Result> expected_results(const Task& task, const Record& query) {
  const Selection& selection = task.request.selection;
  std::vector<Result> results;
  for (const Record& target : task.targets.records) {
    if (task.zip && target.place.number != query.place.number) continue;
    const Alignment forward = reference::align({query.letters, target.letters}, scoring, task.mode);
    const Alignment reverse =
        reference::align({query.reverse_complement, target.letters}, scoring, task.mode);
    const bool flip = task.request.both_strands && reverse.score > forward.score;
    const Alignment& better = flip ? reverse : forward;
    if (better.score >= selection.min_score)
      results.push_back({{&query, &target, better.score, flip, true}, better});
  }
  if (selection.best) {
    std::ranges::stable_sort(results, std::greater(),
                             [](const Result& result) { return result.second.score; });
    results.resize(std::min(*selection.best, std::ssize(results)));
  }
  return results;
}

std::string expected_output(const Task& task) {
  const Format& format = *task.request.format;
  Text text;
  text << format.header;
  if (format.is_sam) write_references(text, task.targets);
  for (const Record& query : task.queries.records) {
    std::vector<Result> results = expected_results(task, query);
    Hit* primary = nullptr;
    for (auto& [hit, alignment] : results) {
      const bool mapped = !alignment.query.empty() && !alignment.target.empty();
      if (mapped && (primary == nullptr || hit.score > primary->score)) primary = &hit;
    }
    if (primary != nullptr) primary->secondary = false;
    if (primary == nullptr && format.is_sam) format.write(text, {&query}, {});
    for (const auto& [hit, alignment] : results) format.write(text, hit, alignment);
  }
  return std::string(text.view());
}

std::string driver_output(const Communicator& comm, const Task& task) {
  Job job;
  const test::ScratchFile query_file(comm, fasta_of(task.queries), /*gzip=*/pick(0, 3) == 0);
  const test::ScratchFile target_file(comm, fasta_of(task.targets), /*gzip=*/pick(0, 3) == 0);
  RecordReader query_reader(comm, job, query_file.path());
  RecordReader target_reader(comm, job, target_file.path());
  RecordQueue queries(comm, job, query_reader, pick(20, 400));
  RecordQueue targets(comm, job, target_reader, pick(20, 400));
  Aligner aligner(scoring, task.mode);
  Dealer dealer(comm, job, aligner, Algorithm::automatic,
                {.negligible = 0, .splittable = 4000, .always_split = 10000});
  std::string output;
  Reporter reporter(comm, job, dealer, task.request, [&](std::string_view text) {
    for (const std::string& piece : all_gather(comm, std::string(text))) output += piece;
  });
  const Pairing pairing = {comm, job, queries, targets, reporter};
  task.zip ? align_zipped(pairing) : align_all(pairing, /*small_bytes=*/*rc::gen::element(0, 1 << 20));
  return output;
}

RC_GTEST_PROP(Driver, WritesWhatASerialLoopDoes, ()) {
  const Communicator comm;
  const Task task;
  EXPECT_EQ(driver_output(comm, task), expected_output(task));
}

std::vector<int> plan_for(const std::vector<double>& costs, int ranks) {
  std::vector<Parcel> parcels;
  parcels.reserve(costs.size());
  for (const double cost : costs) parcels.push_back({.pair_count = 1, .cost = cost});
  return plan_parcels(parcels, ranks, {});
}

TEST(Plan, SplitsOnlyWhatCannotBeBalanced) {
  constexpr double genomes = 16'500.0 * 16'500;
  EXPECT_EQ(plan_for({genomes}, 1), std::vector({0}));
  EXPECT_EQ(plan_for({genomes}, 2), std::vector({all_ranks}));
  EXPECT_EQ(plan_for({genomes, genomes}, 2), std::vector({0, 1}));
  EXPECT_EQ(plan_for({genomes, genomes, genomes}, 2), std::vector({0, 1, all_ranks}));
  EXPECT_EQ(plan_for({1e6}, 2), std::vector({0}));
  EXPECT_EQ(plan_for({1e12}, 1), std::vector({all_ranks}));
}

RC_GTEST_PROP(Plan, BalancesMixedLengths, ()) {
  const int ranks = pick(2, 16);
  std::vector<double> costs(pick(1, 200));
  for (double& cost : costs) cost = std::ldexp(1.0, pick(26, 33));
  const std::vector<int> plan = plan_for(costs, ranks);
  std::vector<double> loads(ranks);
  for (std::size_t i = 0; i < costs.size(); ++i) {
    if (plan[i] != all_ranks) loads[plan[i]] += costs[i];
  }
  RC_ASSERT(std::ranges::max(loads) <= 1.25 * std::reduce(costs.begin(), costs.end()) / ranks);
}

}  // namespace
}  // namespace rankwise::align
