#include "align/driver/selection.hpp"

#include <algorithm>

namespace rankwise::align {
namespace {

Merit merit_of(const Hit& hit) { return {hit.score, -hit.target->place.number}; }

}  // namespace

std::span<Hit> select(std::span<const Hit> hits, const Selection& selection, std::vector<Hit>& kept) {
  const std::int64_t start = std::ssize(kept);
  std::ranges::copy_if(hits, std::back_inserter(kept),
                       [&](const Hit& hit) { return hit.score >= selection.min_score; });
  if (selection.best) {
    const auto end = kept.begin() + start + std::min(*selection.best, std::ssize(kept) - start);
    std::ranges::partial_sort(kept.begin() + start, end, kept.end(), std::greater(), merit_of);
    kept.erase(end, kept.end());
  }
  return std::span(kept).subspan(start);
}

// An empty target cannot be mapped to, yet may have the best global score. Any other alignment that leaves
// out a whole sequence has the lowest score possible, so it is the best only if no hit can be mapped.
std::optional<Merit> best_mappable(std::span<const Hit> hits) {
  std::optional<Merit> best;
  for (const Hit& hit : hits) {
    if (!hit.target->letters.empty() && merit_of(hit) > best) best = merit_of(hit);
  }
  return best;
}

void mark_secondaries(std::span<Hit> hits, std::optional<Merit> primary) {
  for (Hit& hit : hits) hit.secondary = merit_of(hit) != primary;
}

}  // namespace rankwise::align
