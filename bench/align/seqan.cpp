// SeqAn's batch interface, with one pair in each 16-bit lane. The only file that includes SeqAn.
#include <seqan/align.h>

#include <memory>

#include "peers.hpp"

namespace rankwise::align::bench {
namespace {

using Sequences = seqan::StringSet<seqan::DnaString>;
using Rows = seqan::StringSet<seqan::Gaps<seqan::DnaString>>;

struct Batch {
  explicit Batch(const Workload& work)
      : scoring(static_cast<short>(work.scoring.match), static_cast<short>(work.scoring.mismatch),
                static_cast<short>(-work.scoring.gap_extend), static_cast<short>(-work.scoring.gap_cost(1))) {
    for (const auto [query, target] : work.pairs()) {
      appendValue(queries, std::string(query));
      appendValue(targets, std::string(target));
    }
    resize(query_rows, work.count);
    resize(target_rows, work.count);
    for (int i = 0; i < work.count; ++i) {
      setSource(query_rows[i], queries[i]);
      setSource(target_rows[i], targets[i]);
    }
  }

  template <class Recurrence>
  seqan::String<short> align(Mode mode, Detail detail, Recurrence recurrence) {
    const bool traceback = detail == Detail::traceback;
    const auto to_ends = [&](auto free_ends) {
      return traceback ? globalAlignment(target_rows, query_rows, scoring, free_ends, recurrence)
                       : globalAlignmentScore(targets, queries, scoring, free_ends, recurrence);
    };
    switch (mode) {
      case Mode::global: return to_ends(seqan::AlignConfig<>());
      case Mode::overlap: return to_ends(seqan::AlignConfig<true, true, true, true>());
      case Mode::infix: return to_ends(seqan::AlignConfig<true, false, false, true>());
      default:
        return traceback ? localAlignment(target_rows, query_rows, scoring, recurrence)
                         : localAlignmentScore(targets, queries, scoring, recurrence);
    }
  }

  seqan::Score<short, seqan::Simple> scoring;
  Sequences queries, targets;
  Rows query_rows, target_rows;
};

Run prepare(const Workload& work) {
  return [&work, batch = std::make_shared<Batch>(work)](std::span<Score> scores) {
    const seqan::String<short> found = work.scoring.gap_open == 0
                                           ? batch->align(work.mode, work.detail, seqan::LinearGaps())
                                           : batch->align(work.mode, work.detail, seqan::AffineGaps());
    for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = found[i];
  };
}

}  // namespace

std::vector<Peer> seqan_peers(const Case& task) {
  constexpr int lanes = SEQAN_SIZEOF_MAX_VECTOR / sizeof(short);
  if (task.scoring.matrix || task.count < lanes) return {};
  return {{"SeqAn", false, prepare}};
}

}  // namespace rankwise::align::bench
