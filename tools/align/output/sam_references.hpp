// The targets as SAM's reference sequences.
#pragma once

#include <span>

#include "align/input/records.hpp"
#include "align/output/text.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise::align {

/// Collective. SAM needs distinct names, so a target whose name an earlier one has, or that SAM reserves,
/// gets
/// "#" and its record number appended. Returns how many times that happened, over all ranks.
std::int64_t make_names_distinct(const Communicator& comm, std::span<Share> targets);

/// The @SQ lines. An empty target has none, as SAM's lengths start at 1 and nothing maps to it.
void write_references(Text& text, const Share& targets);

}  // namespace rankwise::align
