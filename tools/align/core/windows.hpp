// A short query against a long target, such as a read against a genome, fills few lanes of a tile. But an
// optimal local or infix alignment spans a bounded part of the target. So the target is cut into windows that
// overlap by that span, the windows share lanes as any short pairs do, and only the best is traced back.
//
// The first window that has the best score holds the first best end, with all optimal paths to it. So the tie
// rule gives the same alignment there as in the whole target.
#pragma once

#include <functional>
#include <span>

#include "align/core/model.hpp"

namespace rankwise::align {

using AlignPairs = std::function<void(std::span<const Pair>, Detail, std::span<Alignment>)>;

bool suits_windows(const Model& model, Pair pair);

/// Aligns the pairs with these `indices`, which all suit windows.
void align_by_windows(const Model& model, std::span<const Pair> pairs, std::span<const std::size_t> indices,
                      Detail detail, const AlignPairs& align, std::span<Alignment> results);

}  // namespace rankwise::align
