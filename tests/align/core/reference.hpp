// The oracle for the kernels: Gotoh's three full matrices, and the tie rule spelled out on them.
#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "align/core/alignment.hpp"

namespace rankwise::align::reference {

using Matrix = std::vector<std::vector<Score>>;

inline bool frees_query_ends(Mode mode) { return mode == Mode::local || mode == Mode::overlap; }
inline bool frees_target_ends(Mode mode) { return mode != Mode::global; }

inline Matrix best_scores(Pair pair, const Scoring& scoring, Mode mode) {
  constexpr Score impossible = std::numeric_limits<Score>::min() / 2;
  const std::int64_t rows = std::ssize(pair.query);
  const std::int64_t columns = std::ssize(pair.target);
  Matrix best(rows + 1, std::vector<Score>(columns + 1));
  for (std::int64_t j = 0; j <= columns; ++j) best[0][j] = frees_target_ends(mode) ? 0 : -scoring.gap_cost(j);
  std::vector<Score> insertion(columns + 1, impossible);
  for (std::int64_t i = 1; i <= rows; ++i) {
    best[i][0] = frees_query_ends(mode) ? 0 : -scoring.gap_cost(i);
    Score deletion = impossible;
    for (std::int64_t j = 1; j <= columns; ++j) {
      insertion[j] = std::max(insertion[j], best[i - 1][j] - scoring.gap_open) - scoring.gap_extend;
      deletion = std::max(deletion, best[i][j - 1] - scoring.gap_open) - scoring.gap_extend;
      const Score diagonal = best[i - 1][j - 1] + scoring.substitution(pair.query[i - 1], pair.target[j - 1]);
      best[i][j] = std::max({diagonal, insertion[j], deletion, mode == Mode::local ? 0 : impossible});
    }
  }
  return best;
}

/// The allowed end with the best score, and of those the smallest (column, row).
inline std::pair<std::int64_t, std::int64_t> best_end(const Matrix& best, Mode mode) {
  const std::int64_t rows = std::ssize(best) - 1;
  const std::int64_t columns = std::ssize(best[0]) - 1;
  std::pair end(rows, columns);
  for (std::int64_t j = columns; j >= 0; --j) {
    for (std::int64_t i = rows; i >= 0; --i) {
      const bool allowed = mode == Mode::local || (i == rows && frees_target_ends(mode)) ||
                           (j == columns && frees_query_ends(mode));
      if (allowed && best[i][j] >= best[end.first][end.second]) end = {i, j};
    }
  }
  return end;
}

/// The operations of the last step into cell (i, j).
inline std::string last_step(const Matrix& best, Pair pair, const Scoring& scoring, std::int64_t i,
                             std::int64_t j) {
  if (i > 0 && j > 0) {
    const char a = pair.query[i - 1];
    const char b = pair.target[j - 1];
    if (best[i - 1][j - 1] + scoring.substitution(a, b) == best[i][j]) return a == b ? "=" : "X";
  }
  if (i == 0 || j == 0) return std::string(i + j, i == 0 ? 'D' : 'I');
  for (std::int64_t k = 1;; ++k) {
    if (k <= i && best[i - k][j] - scoring.gap_cost(k) == best[i][j]) return std::string(k, 'I');
    if (k <= j && best[i][j - k] - scoring.gap_cost(k) == best[i][j]) return std::string(k, 'D');
  }
}

inline Alignment align(Pair pair, const Scoring& scoring, Mode mode) {
  const Matrix best = best_scores(pair, scoring, mode);
  auto [i, j] = best_end(best, mode);
  Alignment result{best[i][j], {i, i}, {j, j}, {}};
  const auto at_start = [&](std::int64_t row, std::int64_t column) {
    if (mode == Mode::local) return best[row][column] == 0;
    return (row == 0 && (column == 0 || frees_target_ends(mode))) || (column == 0 && frees_query_ends(mode));
  };
  while (!at_start(i, j)) {
    for (const char operation : last_step(best, pair, scoring, i, j)) {
      if (result.cigar.empty() || result.cigar.back().operation != operation)
        result.cigar.push_back({operation, 0});
      ++result.cigar.back().length;
      if (operation != 'D') --i;
      if (operation != 'I') --j;
    }
  }
  std::ranges::reverse(result.cigar);
  result.query.begin = i;
  result.target.begin = j;
  return result;
}

}  // namespace rankwise::align::reference
