// The one traceback, and with it the tie rule. Walking back from the end it takes the diagonal if that is
// optimal, and else the shortest optimal gap, an insertion before a deletion. A local alignment stops at the
// first score of zero.
//
// It asks a kernel only whether a cell reaches a score. A kernel may answer no for a cell that is on no
// optimal alignment, and is asked only about scores close to the cell's own.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "align/core/model.hpp"

namespace rankwise::align {

template <class T>
concept ScoreOracle = requires(T oracle, Cell cell, Score score) {
  { oracle.reaches(cell, score) } -> std::same_as<bool>;
};

template <ScoreOracle Oracle>
class Traceback {
 public:
  Traceback(const Model& model, Pair pair, Oracle& oracle, std::vector<CigarRun>& cigar)
      : model_(model), pair_(pair), oracle_(oracle), cigar_(cigar) {}

  /// Writes the CIGAR that ends at `end`, and returns the cell where it starts.
  Cell walk(const End& end) {
    cigar_.clear();
    at_ = end.cell;
    score_ = end.score;
    while (at_.row > 0 && at_.column > 0 && !(model_.local() && score_ == 0)) {
      if (!take_matches() && !take_diagonal()) take_gap();
    }
    if (at_.row == 0 && !model_.frees_target_ends()) move('D', at_.column, 0);
    if (at_.column == 0 && !model_.frees_query_ends()) move('I', at_.row, 0);
    std::ranges::reverse(cigar_);
    return at_;
  }

 private:
  bool reaches(Cell cell, Score score) {
    if (cell.row > 0 && cell.column > 0) return oracle_.reaches(cell, score);
    return cell.row >= 0 && cell.column >= 0 && model_.border_score(cell) >= score;
  }

  void move(char operation, std::int64_t length, Score gain) {
    if (length == 0) return;
    if (cigar_.empty() || cigar_.back().operation != operation) cigar_.emplace_back().operation = operation;
    cigar_.back().length += static_cast<std::int32_t>(length);
    if (operation != 'D') at_.row -= length;
    if (operation != 'I') at_.column -= length;
    score_ -= gain;
  }

  std::int64_t equal_letters_before() const {
    static_assert(std::endian::native == std::endian::little);
    const char* query = pair_.query.data() + at_.row;
    const char* target = pair_.target.data() + at_.column;
    const std::int64_t most = std::min(at_.row, at_.column);
    std::int64_t length = 0;
    for (; length + 8 <= most; length += 8) {
      std::uint64_t a = 0;
      std::uint64_t b = 0;
      std::memcpy(&a, query - length - 8, 8);
      std::memcpy(&b, target - length - 8, 8);
      if (a != b) return length + std::countl_zero(a ^ b) / 8;
    }
    while (length < most && query[-length - 1] == target[-length - 1]) ++length;
    return length;
  }

  /// A run of equal letters needs no questions.
  bool take_matches() {
    if (!model_.matches_are_optimal) return false;
    const Score match = model_.scoring.match;
    std::int64_t length = equal_letters_before();
    if (model_.local() && length * match > score_) length = score_ / match;
    move('=', length, length * match);
    return length > 0;
  }

  bool take_diagonal() {
    const char a = pair_.query[at_.row - 1];
    const char b = pair_.target[at_.column - 1];
    const Score gain = model_.scoring.substitution(a, b);
    if (!reaches({at_.row - 1, at_.column - 1}, score_ - gain)) return false;
    move(a == b ? '=' : 'X', 1, gain);
    return true;
  }

  /// A direction is given up at the first cell that an optimal gap could not even run through.
  void take_gap() {
    bool upward = true;
    bool leftward = true;
    for (std::int64_t length = 1; upward || leftward; ++length) {
      const Score cost = model_.scoring.gap_cost(length);
      const Cell above{at_.row - length, at_.column};
      const Cell before{at_.row, at_.column - length};
      if (upward && reaches(above, score_ + cost)) return move('I', length, -cost);
      if (leftward && reaches(before, score_ + cost)) return move('D', length, -cost);
      upward = upward && reaches(above, score_ + cost - model_.scoring.gap_open);
      leftward = leftward && reaches(before, score_ + cost - model_.scoring.gap_open);
    }
    throw std::logic_error("the traceback found no optimal step");
  }

  const Model& model_;
  Pair pair_;
  Oracle& oracle_;
  std::vector<CigarRun>& cigar_;
  Cell at_;
  Score score_ = 0;
};

/// Fills in `result` for the alignment that ends at `end`. The oracle is used only for a traceback.
template <ScoreOracle Oracle>
void finish(const Model& model, Pair pair, const End& end, Detail detail, Oracle& oracle, Alignment& result) {
  result.score = end.score * model.scale;
  if (detail == Detail::score_only) return;
  const Cell start = Traceback<Oracle>(model, pair, oracle, result.cigar).walk(end);
  result.query = {start.row, end.cell.row};
  result.target = {start.column, end.cell.column};
}

/// The best end in row 0 or column 0, which no kernel visits.
inline End best_border_end(const Model& model, Pair pair) {
  const Cell bottom{pair.rows(), 0};
  const Cell right{0, pair.columns()};
  if (model.local()) return {0, {}};
  End end;
  if (model.frees_target_ends() || pair.target.empty()) end.improve({model.border_score(bottom), bottom});
  if (model.frees_query_ends() || pair.query.empty()) end.improve({model.border_score(right), right});
  if (model.frees_query_ends() && pair.target.empty()) end.improve({0, {}});
  return end;
}

}  // namespace rankwise::align
