// Which of a query's hits are reported. Nothing here is collective.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "align/output/hit.hpp"

namespace rankwise::align {

struct Selection {
  std::optional<std::int64_t> best;  ///< how many to keep, best first; otherwise all, in target order
  std::optional<Score> min_score;
};

/// A higher score is better, and then an earlier target.
struct Merit {
  Score score = 0;
  std::int64_t earliness = 0;

  auto operator<=>(const Merit&) const = default;
};

/// Appends those of one query's hits that the selection keeps, and returns them.
std::span<Hit> select(std::span<const Hit> hits, const Selection& selection, std::vector<Hit>& kept);

/// Of the best hit that SAM can show, if there is one.
std::optional<Merit> best_mappable(std::span<const Hit> hits);

/// Makes every hit secondary but the one with this merit.
void mark_secondaries(std::span<Hit> hits, std::optional<Merit> primary);

}  // namespace rankwise::align
