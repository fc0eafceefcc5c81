#include "align/core/windows.hpp"

#include "align/core/batch.hpp"

namespace rankwise::align {
namespace {

/// A longer alignment would pay more for its deletions than it could gain over leaving the query unaligned.
std::int64_t longest_span(const Model& model, std::int64_t rows) {
  const Score least_score = model.local() ? 0 : -model.scoring.gap_cost(rows);
  return rows + (rows * model.best_substitution - least_score) / model.scoring.gap_extend + 1;
}

std::int64_t window_length(const Model& model, std::int64_t rows) {
  return std::max<std::int64_t>(8 * longest_span(model, rows), 1024);
}

struct Window {
  std::size_t pair = 0;
  Range columns;
  Score score = End::unreached;
};

/// Scores windows a few thousand at a time, and keeps the first best of each pair.
class WindowSearch {
 public:
  WindowSearch(const AlignPairs& align, std::size_t pairs) : align_(align), best_(pairs) {}

  void add(Window window, Pair letters) {
    constexpr std::size_t most_waiting = 4096;
    windows_.push_back(window);
    letters_.push_back(letters);
    if (windows_.size() == most_waiting) score_waiting();
  }

  const std::vector<Window>& best() {
    score_waiting();
    return best_;
  }

 private:
  void score_waiting() {
    results_.resize(letters_.size());
    align_(letters_, Detail::score_only, results_);
    for (std::size_t k = 0; k < windows_.size(); ++k) {
      Window& best = best_[windows_[k].pair];
      if (results_[k].score > best.score) best = {windows_[k].pair, windows_[k].columns, results_[k].score};
    }
    windows_.clear();
    letters_.clear();
  }

  const AlignPairs& align_;
  std::vector<Window> best_;
  std::vector<Window> windows_;
  std::vector<Pair> letters_;
  std::vector<Alignment> results_;
};

}  // namespace

bool suits_windows(const Model& model, Pair pair) {
  if (pair.columns() < 16 * pair.rows()) return false;
  if ((model.mode != Mode::local && model.mode != Mode::infix) || model.scoring.gap_extend == 0) return false;
  constexpr std::int64_t longest_window = 1 << 16;
  const std::int64_t length = window_length(model, pair.rows());
  return pair.rows() <= std::int64_t{16} * batch_lanes(1) && length <= longest_window &&
         pair.columns() > 2 * length;
}

void align_by_windows(const Model& model, std::span<const Pair> pairs, std::span<const std::size_t> indices,
                      Detail detail, const AlignPairs& align, std::span<Alignment> results) {
  WindowSearch search(align, indices.size());
  for (std::size_t k = 0; k < indices.size(); ++k) {
    const Pair pair = pairs[indices[k]];
    const std::int64_t length = window_length(model, pair.rows());
    const std::int64_t span = longest_span(model, pair.rows());
    for (Range columns; columns.end < pair.columns();) {
      columns.end = std::min(std::max(columns.end - span, std::int64_t{0}) + length, pair.columns());
      columns.begin = columns.end - length;
      search.add({k, columns}, pair.part({0, pair.rows()}, columns));
    }
  }
  const std::vector<Window>& best = search.best();
  std::vector<Pair> winners;
  for (const Window& window : best) {
    const Pair pair = pairs[indices[window.pair]];
    winners.push_back(pair.part({0, pair.rows()}, window.columns));
  }
  std::vector<Alignment> found(winners.size());
  if (detail == Detail::traceback) align(winners, detail, found);
  for (const Window& window : best) {
    Alignment& result = results[indices[window.pair]] = std::move(found[window.pair]);
    result.score = window.score;
    result.target = {result.target.begin + window.columns.begin, result.target.end + window.columns.begin};
  }
}

}  // namespace rankwise::align
