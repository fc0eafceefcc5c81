// From the user's options and the first records' letters to a scoring. Every rank comes to the same result.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "align/core/scoring.hpp"
#include "align/input/record_parser.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise::align {

struct ScoringOptions {
  std::optional<int> match;
  std::optional<int> mismatch;
  std::optional<int> gap_open;
  std::optional<int> gap_extend;
  std::string matrix;  ///< a built-in name, or else a file
};

/// Collective. Fills in the defaults, which depend on the mode and on whether the input is protein.
Scoring choose_scoring(const Communicator& comm, const ScoringOptions& options, Mode mode, bool protein);

/// The letters that can be scored; with `both_strands`, only nucleotides whose complement can be too.
Alphabet alphabet_for(const Scoring& scoring, bool both_strands);

}  // namespace rankwise::align
