#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace rankwise::align {

using Score = std::int64_t;

/// The largest size of a score or a gap cost, and the longest sequence.
constexpr int max_score_size = 1'000'000;
constexpr std::int64_t max_sequence_length = 2'000'000'000;

enum class Mode {
  global,   ///< every gap costs
  local,    ///< the best pair of substrings
  overlap,  ///< gaps at all four ends are free
  infix,    ///< the target's ends are free
};

/// Sequences hold only the letters A to Z and '*', which have the codes 0 to 26.
constexpr int letter_count = 27;
constexpr int letter_code(char letter) { return std::min<int>(static_cast<std::uint8_t>(letter - 'A'), 26); }

struct SubstitutionMatrix {
  std::string letters;  ///< the letters that it scores
  /// By the codes of the query's letter and then the target's; 0 for the letters that it lacks.
  std::array<std::array<int, letter_count>, letter_count> scores{};
};

/// A gap of length k costs gap_open + k * gap_extend, and neither is negative.
struct Scoring {
  int match = 1;
  int mismatch = 0;
  int gap_open = 0;
  int gap_extend = 1;
  std::optional<SubstitutionMatrix> matrix{};  ///< replaces `match` and `mismatch`

  int substitution(char query, char target) const {
    if (matrix) return matrix->scores[letter_code(query)][letter_code(target)];
    return query == target ? match : mismatch;
  }

  Score gap_cost(std::int64_t length) const { return length > 0 ? gap_open + length * gap_extend : 0; }
};

}  // namespace rankwise::align
