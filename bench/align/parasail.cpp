#include <fmt/core.h>
#include <parasail.h>

#include <stdexcept>

#include "peers.hpp"

namespace rankwise::align::bench {
namespace {

const char* mode_name(Mode mode) {
  switch (mode) {
    case Mode::global: return "nw";
    case Mode::local: return "sw";
    case Mode::overlap: return "sg";
    default: return "sg_dx";
  }
}

/// The score widths that have a chance. "sat" starts at 8 bits and widens on overflow.
std::vector<std::string> widths(const Case& task, Score top_score) {
  if (task.mode != Mode::local) {
    if (task.length > 30'000) return {"32"};
    return {"16", "32"};
  }
  if (top_score < 120) return {"8", "16"};
  if (top_score < 32'000) return {"16", "sat"};
  return {"32"};
}

Score finish(parasail_result_t* result, Pair pair, const parasail_matrix_t* matrix, Detail detail) {
  if (result == nullptr) throw std::bad_alloc();
  if (parasail_result_is_saturated(result) != 0) throw std::overflow_error("saturated");
  if (detail == Detail::traceback) {
    parasail_cigar_free(parasail_result_get_cigar(result, pair.query.data(), length_of(pair.query),
                                                  pair.target.data(), length_of(pair.target), matrix));
  }
  const Score score = parasail_result_get_score(result);
  parasail_result_free(result);
  return score;
}

Run prepare(const Workload& work, const std::string& routine, bool reuse_profile) {
  const Scoring& scoring = work.scoring;
  const parasail_matrix_t* matrix = scoring.matrix
                                        ? parasail_matrix_lookup("blosum62")
                                        : parasail_matrix_create("ACGT", scoring.match, scoring.mismatch);
  const int open = scoring.gap_open + scoring.gap_extend;
  const int extend = scoring.gap_extend;
  const auto plain = parasail_lookup_function(routine.c_str());
  const auto profiled = parasail_lookup_pfunction(routine.c_str());
  const auto make_profile = parasail_lookup_pcreator(routine.c_str());
  return [=, pairs = work.pairs(), detail = work.detail](std::span<Score> scores) {
    parasail_profile_t* profile =
        reuse_profile ? make_profile(pairs[0].query.data(), length_of(pairs[0].query), matrix) : nullptr;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto [query, target] = pairs[i];
      parasail_result_t* result =
          reuse_profile
              ? profiled(profile, target.data(), length_of(target), open, extend)
              : plain(query.data(), length_of(query), target.data(), length_of(target), open, extend, matrix);
      scores[i] = finish(result, pairs[i], matrix, detail);
    }
    if (reuse_profile) parasail_profile_free(profile);
  };
}

}  // namespace

std::vector<Peer> parasail_peers(const Case& task, Score top_score) {
  std::vector<Peer> peers;
  for (const std::string& width : widths(task, top_score)) {
    for (const std::string layout : {"scan", "striped", "diag"}) {
      // Striped is wrong on about 1% of pairs without a gap-opening cost, which one long pair would hide.
      if (layout == "striped" && task.scoring.gap_open == 0) continue;
      if (layout == "diag" && task.mode != Mode::global) continue;  // wrong on nearly every batch
      const bool reuse_profile = task.one_query && layout != "diag";
      const std::string routine =
          fmt::format("{}{}_{}{}_{}", mode_name(task.mode), task.detail == Detail::traceback ? "_trace" : "",
                      layout, reuse_profile ? "_profile" : "", width);
      peers.push_back({"parasail " + routine, layout == "scan" && width == "32",
                       [=](const Workload& work) { return prepare(work, routine, reuse_profile); }});
    }
  }
  return peers;
}

}  // namespace rankwise::align::bench
