#include <numeric>
#include <stdexcept>

#include "peers.hpp"

extern "C" {
#include <utils/commons.h>
#include <wavefront/wavefront_align.h>
}

namespace rankwise::align::bench {
namespace {

/// Global scores as costs with free matches: score = (match * letters - unit * cost) / 2.
struct Costs {
  explicit Costs(const Scoring& scoring) {
    const int mismatch = 2 * (scoring.match - scoring.mismatch);
    const int open = 2 * scoring.gap_open;
    const int extend = 2 * scoring.gap_extend + scoring.match;
    unit = std::gcd(mismatch, std::gcd(open, extend));
    penalties = {0, mismatch / unit, open / unit, extend / unit};
  }

  int unit;
  affine_penalties_t penalties;
};

wavefront_aligner_t* make_aligner(const Workload& work, wavefront_memory_t memory) {
  const Scoring& scoring = work.scoring;
  wavefront_aligner_attr_t settings = wavefront_aligner_attr_default;
  settings.heuristic.strategy = wf_heuristic_none;
  settings.memory_mode = memory;
  settings.alignment_scope = work.detail == Detail::traceback ? compute_alignment : compute_score;
  settings.distance_metric = scoring.gap_open == 0 ? gap_linear : gap_affine;
  const affine_penalties_t with_reward = {-scoring.match, -scoring.mismatch, scoring.gap_open,
                                          scoring.gap_extend};
  const affine_penalties_t penalties = work.mode == Mode::global ? Costs(scoring).penalties : with_reward;
  settings.affine_penalties = penalties;
  settings.linear_penalties = {penalties.match, penalties.mismatch, penalties.gap_extension};
  return wavefront_aligner_new(&settings);
}

Score score_of(wavefront_aligner_t& aligner, const Workload& work, Pair pair) {
  cigar_t* cigar = aligner.cigar;
  if (work.mode != Mode::global) return cigar->score;
  Costs costs(work.scoring);
  // BiWFA's traceback sets no score.
  const bool unscored = aligner.bialigner != nullptr && work.detail == Detail::traceback;
  const Score cost = std::abs(unscored ? cigar_score_gap_affine(cigar, &costs.penalties) : cigar->score);
  const Score letters = std::ssize(pair.query) + std::ssize(pair.target);
  return (work.scoring.match * letters - cost * costs.unit) / 2;
}

Run prepare(const Workload& work, wavefront_memory_t memory) {
  return [&work, aligner = make_aligner(work, memory), pairs = work.pairs()](std::span<Score> scores) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto [query, target] = pairs[i];
      if (work.mode != Mode::global) {
        const int free_query = work.mode == Mode::overlap ? length_of(query) : 0;
        wavefront_aligner_set_alignment_free_ends(aligner, free_query, free_query, length_of(target),
                                                  length_of(target));
      }
      if (wavefront_align(aligner, query.data(), length_of(query), target.data(), length_of(target)) != 0) {
        throw std::runtime_error("WFA2 gave up");
      }
      scores[i] = score_of(*aligner, work, pairs[i]);
    }
  };
}

}  // namespace

std::vector<Peer> wfa_peers(const Case& task) {
  if (task.scoring.matrix || task.mode == Mode::local) return {};
  // With free ends WFA2 stops at the first end that it reaches, which need not be the best.
  const bool global = task.mode == Mode::global;
  const auto peer = [global](const char* name, wavefront_memory_t memory) {
    return Peer{name, global, [memory](const Workload& work) { return prepare(work, memory); }};
  };
  if (!global) return {peer("WFA2", wavefront_memory_high)};
  return {peer("WFA2", wavefront_memory_high), peer("BiWFA", wavefront_memory_ultralow)};
}

}  // namespace rankwise::align::bench
