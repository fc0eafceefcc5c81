// Either each rank has all targets and its own queries, or all queries and its own targets. The first needs
// no communication to rank a query's hits; the second suits a large database, or too few queries to go round.
#include <algorithm>
#include <cmath>
#include <utility>

#include "align/driver/pairing.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise::align {
namespace {

struct Database {
  std::vector<Share> rounds;
  std::int64_t count = 0;
  double bytes = 0;
  double longest = 0;
};

Database load(const Communicator& comm, RecordQueue& targets) {
  Database database;
  while (const std::int64_t count = targets.prepare(targets.round_size())) {
    for (const Record& record : database.rounds.emplace_back(targets.take(count)).records) {
      database.longest = std::max(database.longest, static_cast<double>(record.letters.size()));
    }
  }
  database.count = targets.taken();
  database.bytes = static_cast<double>(targets.reader().bytes_read());
  database.longest = all_reduce(comm, database.longest, Max<double>{});
  return database;
}

/// A rank needs room for the longest target anyway, whenever it helps with that one.
bool is_small(const Database& database, std::int64_t small_bytes) {
  const double memory = database.bytes + static_cast<double>(database.count * sizeof(Record));
  return memory <= static_cast<double>(small_bytes) + 2 * database.longest;
}

/// Enough to fill the vector lanes, but not so many that the output is large or the progress stalls.
std::int64_t queries_per_rank(double query_bytes, const Database& database) {
  constexpr double most_pairs = 1 << 13;
  constexpr double most_bytes = 1 << 25;
  constexpr double most_cells = 1LL << 35;
  const double count = std::max(1.0, static_cast<double>(database.count));
  const double fit = std::min({most_pairs / count, most_bytes / (query_bytes * count + database.bytes),
                               most_cells / (query_bytes * database.bytes + 1)});
  return std::max<std::int64_t>(1, std::llround(fit));
}

void append_hits(const Record& query, const Share& targets, std::vector<Hit>& hits) {
  for (const Record& target : targets.records) hits.push_back({&query, &target});
}

class AllPairs : Pairing {
 public:
  explicit AllPairs(const Pairing& pairing) : Pairing(pairing), database_(load(comm, targets)) {}

  void run(std::int64_t small_bytes) {
    const bool enough_queries =
        prepare_queries(queries.round_size()) >= std::min<std::int64_t>(comm.size(), database_.count);
    reporter.list_targets(database_.rounds);
    enough_queries&& is_small(database_, small_bytes) ? deal_queries() : share_queries();
    if (comm.is_root()) job.count("pairs", queries.taken() * database_.count);
  }

 private:
  std::int64_t prepare_queries(std::int64_t wanted) {
    const std::int64_t count = queries.prepare(wanted);
    queries.reader().throw_if_faulty();  // early, so that a small faulty input leads to no output
    return count;
  }

  void deal_queries() {
    Share all_targets;
    for (Share& round : database_.rounds) replicate(comm, std::exchange(round, {}), all_targets);
    const auto round_size = [&] {
      return std::min(queries.round_size(),
                      comm.size() * queries_per_rank(queries.mean_record_bytes(), database_));
    };
    std::vector<Hit> hits;
    while (const std::int64_t count = prepare_queries(round_size())) {
      Share own = queries.take(count);
      reporter.add_strands(own);
      hits.clear();
      for (const Record& query : own.records) append_hits(query, all_targets, hits);
      reporter.report_queries(own, hits, all_targets.records.size());
      advance(static_cast<double>(count));
    }
  }

  void share_queries() {
    while (const std::int64_t count = prepare_queries(comm.size())) {
      Share shared;
      replicate(comm, queries.take(count), shared);
      reporter.add_strands(shared);
      for (const Record& query : shared.records) search(query);
    }
  }

  /// One query against the targets where they lie. Hits wait only if they have to be ranked.
  void search(const Record& query) {
    const Request& request = reporter.request();
    const bool scored = request.needs_scores(/*lone_target=*/false);
    std::vector<std::vector<Hit>> waiting;
    for (const Share& round : database_.rounds) {
      std::vector<Hit> hits;
      append_hits(query, round, hits);
      if (scored) reporter.score(hits);
      std::vector<Hit> kept;
      select(hits, request.selection, kept);
      request.ranks_hits() ? waiting.push_back(std::move(kept)) : reporter.write(kept, scored);
      advance(1 / static_cast<double>(database_.rounds.size()));
    }
    if (request.ranks_hits())
      request.selection.best ? write_best(query, waiting) : write_marked(query, waiting);
  }

  /// Each rank's best meet on rank 0, with their targets.
  void write_best(const Record& query, const std::vector<std::vector<Hit>>& rounds) {
    std::vector<Hit> own;
    for (const std::vector<Hit>& hits : rounds) own.insert(own.end(), hits.begin(), hits.end());
    std::vector<Hit> finalists;
    Records their_targets;
    for (const Hit& hit : select(own, reporter.request().selection, finalists))
      their_targets.append(*hit.target);

    Share gathered;
    for (Records& records : gather(comm, their_targets)) gathered.append(std::move(records));
    std::vector<Hit> candidates;
    for (const std::vector<Hit>& hits : gather(comm, finalists)) {
      for (const Hit& hit : hits)
        candidates.push_back({&query, &gathered.records[candidates.size()], hit.score, hit.reverse});
    }
    std::vector<Hit> kept;
    if (comm.is_root()) reporter.conclude(query, candidates, kept);
    reporter.write(kept, true);
  }

  /// SAM in target order, once the ranks have found the primary hit.
  void write_marked(const Record& query, std::vector<std::vector<Hit>>& rounds) {
    std::optional<Merit> primary;
    for (const std::vector<Hit>& hits : rounds) primary = std::max(primary, best_mappable(hits));
    primary = std::ranges::max(all_gather(comm, primary));
    for (std::vector<Hit>& hits : rounds) {
      mark_secondaries(hits, primary);
      reporter.write(hits, true);
    }
    if (!primary) reporter.write(std::vector<Hit>(comm.is_root() ? 1 : 0, {.query = &query}), true);
  }

  void advance(double more_queries) {
    queries_done_ += more_queries;
    const auto per_query = static_cast<double>(database_.count);
    job.progress(queries_done_ * per_query, queries.estimated_total() * per_query, "pairs");
  }

  Database database_;
  double queries_done_ = 0;
};

}  // namespace

void align_all(const Pairing& pairing, std::int64_t small_bytes) { AllPairs(pairing).run(small_bytes); }

}  // namespace rankwise::align
