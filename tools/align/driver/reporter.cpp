#include "align/driver/reporter.hpp"

#include <fmt/core.h>

#include <utility>

#include "align/output/sam_references.hpp"
#include "align/scoring/nucleotides.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"

namespace rankwise::align {
namespace {

/// No format writes more than a few bytes for each letter of a pair.
std::vector<std::span<const Hit>> slice_by_output(std::span<const Hit> hits, const Format& format) {
  constexpr std::size_t most_letters = 64U << 20;
  if (format.detail == Detail::score_only) return {hits};
  std::vector<std::span<const Hit>> slices;
  while (!hits.empty()) {
    std::size_t count = 0;
    for (std::size_t letters = 0; count < hits.size() && letters < most_letters; ++count) {
      const Hit& hit = hits[count];
      letters += hit.query->letters.size() + (hit.target != nullptr ? hit.target->letters.size() : 0);
    }
    slices.push_back(hits.first(count));
    hits = hits.subspan(count);
  }
  return slices;
}

}  // namespace

void Reporter::list_targets(std::span<Share> targets) {
  const auto phase = job_.enter(Phase::write);
  emit([] {});  // the header, even if there is nothing else
  if (!request_.format->is_sam) return;
  if (const std::int64_t renamed = make_names_distinct(comm_, targets)) {
    job_.note(
        fmt::format("SAM needs distinct target names, so {} now end in # and the record's number", renamed));
  }
  for (const Share& share : targets) emit([&] { write_references(text_, share); });
}

void Reporter::add_strands(Share& queries) const {
  if (request_.both_strands) add_reverse_complements(queries);
}

void Reporter::report_queries(const Share& queries, std::span<Hit> hits, std::size_t per_query) {
  if (!request_.needs_scores(per_query == 1)) return write(hits, false);
  score(hits);
  kept_.clear();
  for (std::size_t i = 0; i < queries.records.size(); ++i) {
    conclude(queries.records[i], hits.subspan(i * per_query, per_query), kept_);
  }
  write(kept_, true);
}

void Reporter::score(std::span<Hit> hits) {
  pairs_.clear();
  for (const Hit& hit : hits) pairs_.push_back({hit.query->letters, hit.target->letters});
  if (request_.both_strands) {
    for (const Hit& hit : hits) pairs_.push_back({hit.reverse_letters(), hit.target->letters});
  }
  const std::span<const Alignment> results = dealer_.align(pairs_, Detail::score_only);
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const Score forward = results[i].score;
    hits[i].score = request_.both_strands ? std::max(forward, results[hits.size() + i].score) : forward;
    hits[i].reverse = hits[i].score > forward;
  }
}

void Reporter::conclude(const Record& query, std::span<const Hit> hits, std::vector<Hit>& kept) const {
  const std::span<Hit> selected = select(hits, request_.selection, kept);
  if (!request_.format->is_sam) return;
  const std::optional<Merit> primary = best_mappable(selected);
  mark_secondaries(selected, primary);
  if (!primary) kept.push_back({.query = &query});
}

// Where the text could be too large, the ranks write in turn and in slices. The dealer still spreads the
// work.
void Reporter::write(std::span<const Hit> hits, bool scored) {
  const std::vector<std::span<const Hit>> slices = slice_by_output(hits, *request_.format);
  const std::vector<std::size_t> counts = all_gather(comm_, slices.size());
  if (std::ranges::max(counts) <= 1) return write_slice(hits, scored);
  for (int rank = 0; rank < comm_.size(); ++rank) {
    for (std::size_t k = 0; k < counts[rank]; ++k)
      write_slice(rank == comm_.rank() ? slices[k] : hits.first(0), scored);
  }
}

void Reporter::write_slice(std::span<const Hit> hits, bool scored) {
  const Format& format = *request_.format;
  const auto needs_aligning = [&](const Hit& hit) {
    return hit.target != nullptr && !(scored && format.detail == Detail::score_only);
  };
  pairs_.clear();
  for (const Hit& hit : hits) {
    if (needs_aligning(hit)) pairs_.push_back({hit.query_letters(), hit.target->letters});
  }
  auto result = dealer_.align(pairs_, format.detail).begin();
  emit([&] {
    Alignment bare;
    for (const Hit& hit : hits) {
      bare.score = hit.score;
      format.write(text_, hit, needs_aligning(hit) ? *result++ : bare);
    }
  });
}

void Reporter::emit(const std::function<void()>& fill_text) {
  const auto phase = job_.enter(Phase::write);
  text_.clear();
  if (!std::exchange(started_, true) && comm_.is_root()) text_ << request_.format->header;
  agree(comm_, fill_text);
  sink_(text_.view());
}

}  // namespace rankwise::align
