#include <fmt/core.h>

#include "align/driver/pairing.hpp"
#include "io/spool.hpp"
#include "rankwise/error.hpp"

namespace rankwise::align {
namespace {

void refuse_surplus(const Communicator& comm, RecordQueue& longer, const RecordQueue& shorter) {
  const Share surplus = longer.take(1);
  agree(comm, [&] {
    for (const Record& record : surplus.records) {
      throw longer.reader().describe(
          {record.place, std::string(record.name),
           fmt::format("has no partner, as {} has only {}; --pairs zip needs as many queries as targets",
                       shorter.reader().name(), shorter.taken())});
    }
  });
}

/// The number of pairs in the next round.
std::int64_t prepare_round(const Pairing& pairing) {
  const auto& [comm, job, queries, targets, reporter] = pairing;
  const std::int64_t wanted = std::min(queries.round_size(), targets.round_size());
  const std::int64_t query_count = queries.prepare(wanted);
  const std::int64_t target_count = targets.prepare(wanted);
  if (query_count > 0 && target_count == 0) refuse_surplus(comm, queries, targets);
  if (query_count == 0 && target_count > 0) refuse_surplus(comm, targets, queries);
  return std::min(query_count, target_count);
}

void report_round(Reporter& reporter, Share queries, const Share& targets) {
  reporter.add_strands(queries);
  std::vector<Hit> hits(queries.records.size());
  for (std::size_t i = 0; i < hits.size(); ++i) hits[i] = {&queries.records[i], &targets.records[i]};
  reporter.report_queries(queries, hits, 1);
}

Share read_back(Spool& spool, std::size_t round) {
  Records records;
  spool.read(round, records);
  Share share;
  share.append(std::move(records));
  return share;
}

}  // namespace

void align_zipped(const Pairing& pairing) {
  const auto& [comm, job, queries, targets, reporter] = pairing;
  Spool held_queries;
  std::vector<Share> held_targets;
  for (std::int64_t count = prepare_round(pairing); count > 0;) {
    Share own_queries = queries.take(count);
    Share own_targets = targets.take(count);
    count = prepare_round(pairing);  // first, so that a small faulty input leads to no output
    if (reporter.request().format->is_sam) {
      agree(comm, [&] { held_queries.append(own_queries.packed()); });
      held_targets.push_back(std::move(own_targets));
    } else {
      report_round(reporter, std::move(own_queries), own_targets);
      job.progress(static_cast<double>(queries.taken()), queries.estimated_total(), "pairs");
    }
  }
  reporter.list_targets(held_targets);
  for (std::size_t round = 0; round < held_targets.size(); ++round) {
    report_round(reporter, agree(comm, [&] { return read_back(held_queries, round); }), held_targets[round]);
    job.progress(static_cast<double>(round + 1), static_cast<double>(held_targets.size()), "rounds");
  }
  if (comm.is_root()) job.count("pairs", queries.taken());
}

}  // namespace rankwise::align
