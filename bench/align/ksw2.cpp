#include <kalloc.h>
#include <ksw2.h>

#include "peers.hpp"

namespace rankwise::align::bench {
namespace {

using Codes = std::vector<std::uint8_t>;

Codes encode(std::string_view letters) {
  Codes codes;
  for (const char letter : letters) codes.push_back(std::string_view("ACGT").find(letter));
  return codes;
}

Run prepare(const Workload& work) {
  constexpr int codes = 5;  // the last is a wildcard
  const Scoring& scoring = work.scoring;
  std::vector<std::int8_t> matrix;
  for (int cell = 0; cell < codes * codes; ++cell) {
    matrix.push_back(static_cast<std::int8_t>(cell % (codes + 1) == 0 ? scoring.match : scoring.mismatch));
  }
  std::vector<std::pair<Codes, Codes>> pairs;
  for (const auto [query, target] : work.pairs()) pairs.emplace_back(encode(query), encode(target));
  // APPROX_MAX leaves the global score exact, and skips tracking the best cell.
  const int flags = KSW_EZ_APPROX_MAX | (work.detail == Detail::score_only ? KSW_EZ_SCORE_ONLY : 0);
  return [=, pool = km_init(), result = ksw_extz_t{}](std::span<Score> scores) mutable {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto& [query, target] = pairs[i];
      ksw_extz2_sse(pool, static_cast<int>(query.size()), query.data(), static_cast<int>(target.size()),
                    target.data(), codes, matrix.data(), static_cast<std::int8_t>(scoring.gap_open),
                    static_cast<std::int8_t>(scoring.gap_extend), /*w=*/-1, /*zdrop=*/-1, /*end_bonus=*/0,
                    flags, &result);
      scores[i] = result.score;
    }
  };
}

}  // namespace

std::vector<Peer> ksw2_peers(const Case& task) {
  // It caps cell scores at the matrix's first entry, so it is wrong under BLOSUM62.
  if (task.scoring.matrix || task.mode != Mode::global) return {};
  return {{"ksw2", true, prepare}};
}

}  // namespace rankwise::align::bench
