#include "align/core/model.hpp"

#include <numeric>

namespace rankwise::align {
namespace {

template <class Visit>
void for_each_substitution(Scoring& scoring, Visit visit) {
  if (scoring.matrix) {
    for (auto& row : scoring.matrix->scores) std::ranges::for_each(row, visit);
  } else {
    visit(scoring.match);
    visit(scoring.mismatch);
  }
}

/// Divides all scores and costs by their greatest common divisor, and returns it.
int reduce(Scoring& scoring) {
  int divisor = std::gcd(scoring.gap_open, scoring.gap_extend);
  for_each_substitution(scoring, [&](int score) { divisor = std::gcd(divisor, score); });
  divisor = std::max(divisor, 1);
  for_each_substitution(scoring, [&](int& score) { score /= divisor; });
  scoring.gap_open /= divisor;
  scoring.gap_extend /= divisor;
  return divisor;
}

SubstitutionMatrix as_matrix(const Scoring& scoring) {
  SubstitutionMatrix matrix;
  for (int code = 0; code < letter_count; ++code) {
    matrix.scores[code].fill(scoring.mismatch);
    matrix.scores[code][code] = scoring.match;
  }
  return matrix;
}

Recurrence recurrence_for(const Scoring& scoring, Mode mode) {
  if (mode == Mode::local) return Recurrence::absolute;
  if (!scoring.matrix && scoring.gap_open == 0 && scoring.gap_extend == 1) {
    if (scoring.match == 1 && scoring.mismatch == 0) return Recurrence::unit_bits;
    if (scoring.match == 0 && scoring.mismatch == -1) return Recurrence::edit_bits;
  }
  return Recurrence::differences;
}

}  // namespace

Model::Model(const Scoring& original, Mode chosen_mode) : scoring(original), mode(chosen_mode) {
  // Padding must not raise a local score. It counts as a mismatch, except that a matrix scores it 0.
  if (local() && !scoring.matrix && scoring.mismatch > 0) scoring.matrix = as_matrix(scoring);
  scale = reduce(scoring);
  for_each_substitution(scoring, [&](int score) {
    best_substitution = std::max(best_substitution, score);
    worst_substitution = std::min(worst_substitution, score);
  });
  recurrence = recurrence_for(scoring, mode);
  matches_are_optimal = !scoring.matrix && scoring.match >= std::max(scoring.mismatch, 0);

  // Neighbours differ by at most best + 2 extend + open, and by one more opening at the rim of a band. The
  // traceback then compares them with a score that is one substitution or opening away.
  const int widest = best_substitution + 2 * scoring.gap_extend + scoring.gap_open +
                     std::max(2 * scoring.gap_open, -worst_substitution);
  difference_bytes = widest <= INT8_MAX ? 1 : widest <= INT16_MAX ? 2 : 4;
}

bool Model::absolute_fits(int lane_bytes, Score range) const {
  const Score largest = (Score{1} << (8 * lane_bytes - 1)) - 1;
  const Score numbers =
      std::max({best_substitution, -worst_substitution, scoring.gap_open, scoring.gap_extend});
  return numbers <= largest && range <= (lane_bytes < 4 ? 2 * largest : largest - max_score_size);
}

}  // namespace rankwise::align
