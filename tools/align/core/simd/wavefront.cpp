// Alignment in time that grows with the square of the cost, not of the length: for each cost in turn, how far
// it reaches along each diagonal (Marco-Sola, Moure, Moreto and Espinosa, "Fast gap-affine pairwise alignment
// using the wavefront algorithm", 2021). Scores become costs as in Eizenga and Paten, "Improving the time and
// space complexity of the WFA algorithm and generalizing its scoring", 2022.
//
// A front here holds what its cost or any lower one reaches, so one look-up says whether a cell reaches a
// score. Free ends are letters at a price: new starts join each front, and the search goes on until no end
// can be cheaper.
#include "align/core/wavefront.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "align/core/traceback.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/core/simd/wavefront.cpp"
#include <hwy/foreach_target.h>

#include "align/core/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {
namespace {

using Column = std::int32_t;
using V = Vector<Column>;
constexpr int lanes = lane_count<Column>;
constexpr Column nowhere = INT32_MIN / 4;
constexpr Score never = INT64_MAX / 2;

/// A traceback keeps every front, in at most this many columns.
constexpr std::int64_t most_kept = 4 << 20;
/// What starting a front costs, counted in its cells.
constexpr double front_overhead = 30;

struct FrontOracle {
  const WavefrontCosts& costs;
  const std::vector<Front>& fronts;

  bool reaches(Cell cell, Score score) const {
    const Score cost = costs.per_row * cell.row + costs.per_column * cell.column - 2 * score;
    if (cost < 0) return false;
    const Front& front = fronts[std::min(cost / costs.divisor, std::ssize(fronts) - 1)];
    const std::int64_t diagonal = cell.column - cell.row;
    return diagonal >= front.lowest && diagonal <= front.highest && front.columns[diagonal] >= cell.column;
  }
};

class Wavefront {
 public:
  Wavefront(const Model& model, const WavefrontCosts& costs, Pair pair, Detail detail, Rival rival,
            WavefrontMemory& memory)
      : model_(model),
        costs_(costs),
        rival_(rival),
        memory_(memory),
        fronts_(memory.fronts),
        height_(static_cast<int>(pair.query.size())),
        width_(static_cast<int>(pair.target.size())),
        keeps_(detail == Detail::traceback),
        reach_back_(std::max(costs.mismatch, costs.open + std::max(costs.insertion, costs.deletion))),
        margin_(static_cast<int>(round_up(reach_back_ + 1, lanes))),
        ring_size_(static_cast<int>(std::bit_ceil(static_cast<unsigned>(reach_back_ + 1)))) {
    copy_letters(pair);
    reserve_fronts();
  }

  /// The best end, or nothing if the search gave up.
  std::optional<End> search() {
    Score best_total = never;
    for (int cost = 0; cost <= best_total - (keeps_ ? 0 : 1); ++cost) {
      if (!add_front(cost)) return std::nullopt;
      Front& front = fronts_.back();
      costs_.open > 0 ? advance<true>(cost, front) : advance<false>(cost, front);
      if (costs_.free_letter > 0) add_free_starts(cost, front);
      follow_matches(front);
      front.best_total = total_cost(cost, front);
      best_total = std::min(best_total, front.best_total);
      work_ += front.highest - front.lowest + front_overhead;
      if (work_ > next_review_ && !worth_going_on(cost, best_total)) return std::nullopt;
    }
    return first_end(best_total);
  }

  bool beat_the_rival() const { return work_ < rival_work(static_cast<double>(fronts_.size())); }

 private:
  /// Each sequence is followed by letters that match nothing, so following matches needs no bounds.
  void copy_letters(Pair pair) {
    constexpr int padding = 2 * vector_bytes;
    char* const query = memory_.letters.reserve<char>(height_ + width_ + 2 * padding);
    char* const target = query + height_ + padding;
    std::memcpy(query, pair.query.data(), height_);
    std::memset(query + height_, 0, padding);
    std::memcpy(target, pair.target.data(), width_);
    std::memset(target + width_, 1, padding);
    query_ = query;
    target_ = target;
  }

  /// Recent fronts and their two gap states go round three rings, after one front that reaches nowhere.
  void reserve_fronts() {
    farthest_ = std::min(std::max(height_, width_), (1 << 18) / ring_size_);
    ring_stride_ = 2 * (farthest_ + margin_) + 3 * lanes;
    ring_ = memory_.recent.reserve<Column>((3 * ring_size_ + 1) * ring_stride_) + farthest_ + margin_;
    if (keeps_) {
      const std::int64_t size = std::min(most_kept, std::int64_t{height_} * width_ / 4 + 4096);
      next_kept_ = memory_.kept.reserve<Column>(size);
      kept_end_ = next_kept_ + size;
    }
    fronts_.clear();
  }

  Column* in_ring(int ring, int cost) const {
    return cost < 0 ? ring_ : ring_ + (1 + ring * ring_size_ + (cost & (ring_size_ - 1))) * ring_stride_;
  }
  Column* insertions(int cost) const { return in_ring(1, cost); }
  Column* deletions(int cost) const { return in_ring(2, cost); }
  const Column* reached(int cost) const { return cost < 0 ? ring_ : fronts_[cost].columns; }

  bool add_front(int cost) {
    Front front = cost == 0 ? Front() : fronts_.back();
    const auto affords = [&](int letters, int gap_letter, bool free) {
      return costs_.open + letters * gap_letter <= cost || (free && letters * costs_.free_letter <= cost);
    };
    if (-front.lowest < height_ && affords(1 - front.lowest, costs_.insertion, model_.frees_query_ends()))
      --front.lowest;
    if (front.highest < width_ && affords(1 + front.highest, costs_.deletion, model_.frees_target_ends()))
      ++front.highest;
    if (std::max(-front.lowest, front.highest) > farthest_) return false;
    if (keeps_) {
      const std::int64_t size = front.highest - front.lowest + 1 + 2 * margin_ + lanes;
      if (size > kept_end_ - next_kept_) return false;
      front.columns = std::exchange(next_kept_, next_kept_ + size) + margin_ - front.lowest;
    } else {
      front.columns = in_ring(0, cost);
    }
    if (cost <= reach_back_) fill_nowhere(ring_, front.lowest - 1, front.highest + 1 + lanes);
    fronts_.push_back(front);
    return true;
  }

  static HWY_INLINE void fill_nowhere(Column* columns, int begin, int end) {
    for (int k = begin; k < end; k += lanes) hn::StoreU(splat<Column>(nowhere), Tag<Column>(), columns + k);
  }

  /// Later fronts are wider, and read this one beyond its ends.
  HWY_INLINE void close_ends(Column* columns, const Front& front) const {
    fill_nowhere(columns, front.lowest - margin_, front.lowest);
    fill_nowhere(columns, front.highest + 1, front.highest + 1 + margin_ + lanes);
  }

  template <bool Affine>
  void advance(int cost, const Front front) const {
    const Tag<Column> tag;
    const V one = splat<Column>(1);
    const V height = splat<Column>(height_);
    const V width = splat<Column>(width_);
    const Column* const cheaper = reached(cost - 1);
    const Column* const mismatched = reached(cost - costs_.mismatch);
    const Column* const above = reached(cost - costs_.open - costs_.insertion) + 1;
    const Column* const before = reached(cost - costs_.open - costs_.deletion) - 1;
    const Column* const inserting = insertions(cost - costs_.insertion) + 1;
    const Column* const deleting = deletions(cost - costs_.deletion) - 1;
    Column* const inserted = insertions(cost);
    Column* const deleted = deletions(cost);
    V diagonal = hn::Iota(tag, front.lowest);
    for (int k = front.lowest; k <= front.highest;
         k += lanes, diagonal = hn::Add(diagonal, splat<Column>(lanes))) {
      V insertion = hn::LoadU(tag, above + k);
      V deletion = hn::LoadU(tag, before + k);
      if constexpr (Affine) {
        insertion = hn::Max(insertion, hn::LoadU(tag, inserting + k));
        deletion = hn::Max(deletion, hn::LoadU(tag, deleting + k));
        hn::StoreU(insertion, tag, inserted + k);
        hn::StoreU(hn::Add(deletion, one), tag, deleted + k);
      }
      const V moved = hn::Add(hn::Max(deletion, hn::LoadU(tag, mismatched + k)), one);
      const V column = hn::Max(hn::Max(insertion, moved), hn::LoadU(tag, cheaper + k));
      // Costs never fall along a diagonal, so a step out of the matrix proves the diagonal's last cell.
      hn::StoreU(hn::Min(column, hn::Min(width, hn::Add(height, diagonal))), tag, front.columns + k);
    }
    if (cost == 0) front.columns[0] = 0;
    close_ends(front.columns, front);
    if constexpr (Affine) {
      close_ends(inserted, front);
      close_ends(deleted, front);
    }
  }

  void add_free_starts(int cost, const Front front) const {
    const int letters = cost / costs_.free_letter;
    const auto start_at = [&](int diagonal, int column) {
      front.columns[diagonal] =
          std::max(front.columns[diagonal], std::min({column, width_, height_ + diagonal}));
    };
    if (model_.local()) {
      const int last = std::min(letters, width_);
      for (int k = -std::min(letters, height_); k <= last; ++k) start_at(k, (letters + k) >> 1);
      return;
    }
    if (letters <= width_) start_at(letters, letters);
    if (letters <= height_ && model_.frees_query_ends()) start_at(-letters, 0);
  }

  static HWY_NOINLINE int count_equal(const char* a, const char* b) {
    const Tag<std::uint8_t> tag;
    for (int length = 0;; length += vector_bytes) {
      const auto differ = hn::Ne(hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(a + length)),
                                 hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(b + length)));
      if (!hn::AllFalse(tag, differ)) return length + static_cast<int>(hn::FindFirstTrue(tag, differ));
    }
  }

  void follow_matches(const Front front) const {
    const char* const target = target_;
    const char* query = query_ - front.lowest;
#pragma GCC unroll 2
    for (std::int64_t k = front.lowest; k <= front.highest; ++k, --query) {
      const auto column = static_cast<std::uint32_t>(front.columns[k]);
      std::uint64_t a = 0;
      std::uint64_t b = 0;
      std::memcpy(&a, query + column, sizeof a);
      std::memcpy(&b, target + column, sizeof b);
      const int equal =
          HWY_LIKELY(a != b) ? std::countr_zero(a ^ b) >> 3 : count_equal(query + column, target + column);
      front.columns[k] = static_cast<Column>(column + equal);
    }
  }

  /// Row plus column of the front's farthest cell; with `only_ends`, of those where an alignment may end.
  int farthest_cell(const Front& front, bool only_ends) const {
    const Tag<Column> tag;
    const V last_row = splat<Column>(height_);
    const V last_column = splat<Column>(model_.frees_query_ends() ? width_ : -1);
    V farthest = splat<Column>(-1);
    V diagonal = hn::Iota(tag, front.lowest);
    for (int k = front.lowest; k <= front.highest;
         k += lanes, diagonal = hn::Add(diagonal, splat<Column>(lanes))) {
      const V column = hn::LoadU(tag, front.columns + k);
      const V row = hn::Sub(column, diagonal);
      const V raised = hn::Max(farthest, hn::Add(row, column));
      farthest = only_ends ? hn::IfThenElse(hn::Or(hn::Eq(row, last_row), hn::Eq(column, last_column)),
                                            raised, farthest)
                           : raised;
    }
    return hn::GetLane(hn::MaxOfLanes(tag, farthest));
  }

  Score total_cost(int cost, const Front& front) const {
    if (model_.mode == Mode::global) {
      const int last = width_ - height_;
      return last >= front.lowest && last <= front.highest && front.columns[last] == width_ ? cost : never;
    }
    const int letters = farthest_cell(front, !model_.local());
    return letters < 0 ? never : cost + Score{costs_.free_letter} * (height_ + width_ - letters);
  }

  /// How many diagonals each unit of cost adds to a front.
  double spread() const {
    return (fronts_.back().highest - fronts_.back().lowest + 1.0) / static_cast<double>(fronts_.size());
  }

  double rival_work(double final_cost) const {
    const double band = rival_.least_band + std::abs(width_ - height_) + spread() * final_cost / 3;
    return std::min<double>(width_, band) * height_ / rival_.cells_per_wavefront_cell;
  }

  /// Extrapolates the final cost from the progress so far, taking a hopeful view while there are few edits.
  bool worth_going_on(int cost, Score best_total) {
    next_review_ = 1.3 * work_;
    const Front& front = fronts_.back();

    if (work_ < rival_work(cost) / 32) return true;  // ragged starts are common
    const double edits = static_cast<double>(cost) / costs_.mismatch;
    const double hopeful = std::max(0.0, edits - 1.5 * std::sqrt(edits)) * costs_.mismatch;
    const double ahead = static_cast<double>(height_ + width_) / (farthest_cell(front, false) + 1) - 1;
    const double final_cost = std::min(cost + hopeful * ahead, static_cast<double>(best_total));
    const double final_work = final_cost * (spread() * final_cost / 2 + front_overhead);
    return final_work - work_ < rival_work(final_cost) && work_ < 2 * rival_work(cost) &&
           !(keeps_ && final_work > most_kept);
  }

  End first_end(Score total) const {
    const Score score = (costs_.per_row * height_ + costs_.per_column * width_ - total * costs_.divisor) / 2;
    if (!keeps_ || model_.mode == Mode::global) return {score, {height_, width_}};
    End end;
    for (int cost = 0; cost < std::ssize(fronts_); ++cost) {
      const Front& front = fronts_[cost];
      if (front.best_total != total) continue;
      for (int k = front.lowest; k <= front.highest; ++k) {
        const Cell cell{front.columns[k] - k, front.columns[k]};
        const bool may_end =
            model_.local() || cell.row == height_ || (cell.column == width_ && model_.frees_query_ends());
        if (may_end && cost + costs_.free_letter * (height_ + width_ - cell.row - cell.column) == total)
          end.improve({score, cell});
      }
    }
    return end;
  }

  const Model& model_;
  const WavefrontCosts costs_;
  Rival rival_;
  WavefrontMemory& memory_;
  std::vector<Front>& fronts_;
  int height_;
  int width_;
  bool keeps_;
  int reach_back_;  ///< how many fronts back the recurrence looks
  int margin_;
  int ring_size_;
  int farthest_ = 0;  ///< the rings hold the diagonals up to this far from the main one
  std::int64_t ring_stride_ = 0;
  Column* ring_ = nullptr;
  Column* next_kept_ = nullptr;
  Column* kept_end_ = nullptr;
  const char* query_ = nullptr;
  const char* target_ = nullptr;
  double work_ = 0;
  double next_review_ = 6 * front_overhead;
};

}  // namespace

WavefrontOutcome align_by_wavefront_on_target(const Model& model, const WavefrontCosts& costs, Pair pair,
                                              Detail detail, Rival rival, WavefrontMemory& memory,
                                              Alignment& result) {
  Wavefront wavefront(model, costs, pair, detail, rival, memory);
  const std::optional<End> end = wavefront.search();
  if (!end) return WavefrontOutcome::gave_up;
  FrontOracle oracle{costs, memory.fronts};
  finish(model, pair, *end, detail, oracle, result);
  return wavefront.beat_the_rival() ? WavefrontOutcome::solved : WavefrontOutcome::solved_dearly;
}

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::align {

HWY_EXPORT(align_by_wavefront_on_target);

std::optional<WavefrontCosts> WavefrontCosts::of(const Model& model) {
  constexpr int dearest = 63;
  const Scoring& scoring = model.scoring;
  const bool global = model.mode == Mode::global;
  if (!model.matches_are_optimal || scoring.match == scoring.mismatch || scoring.gap_extend == 0)
    return std::nullopt;
  if (!global && scoring.match == 0) return std::nullopt;  // every diagonal would start at once

  // Charging a match to the column alone keeps the costs even, which halves the number of fronts. Free ends
  // need a price on both sequences.
  const int per_row = global ? 0 : scoring.match;
  const int per_column = 2 * scoring.match - per_row;
  WavefrontCosts costs{per_row,
                       per_column,
                       0,
                       2 * (scoring.match - scoring.mismatch),
                       2 * scoring.gap_open,
                       2 * scoring.gap_extend + per_row,
                       2 * scoring.gap_extend + per_column,
                       per_row};
  const auto all = {&costs.mismatch, &costs.open, &costs.insertion, &costs.deletion, &costs.free_letter};

  for (const int* cost : all) costs.divisor = std::gcd(costs.divisor, *cost);
  costs.divisor = std::max<Score>(costs.divisor, 1);
  for (int* cost : all) *cost /= static_cast<int>(costs.divisor);
  if (std::max(costs.mismatch, costs.open + costs.deletion) > dearest) return std::nullopt;
  return costs;
}

WavefrontOutcome align_by_wavefront(const Model& model, const WavefrontCosts& costs, Pair pair, Detail detail,
                                    Rival rival, WavefrontMemory& memory, Alignment& result) {
  constexpr std::size_t longest = 1U << 28;  // columns are 32 bits
  const std::int64_t shorter = std::min(pair.rows(), pair.columns());
  const std::int64_t excess = std::abs(pair.rows() - pair.columns());
  if (pair.query.size() > longest || 4 * excess > shorter) return WavefrontOutcome::gave_up;
  return HWY_DYNAMIC_DISPATCH(align_by_wavefront_on_target)(model, costs, pair, detail, rival, memory,
                                                            result);
}

}  // namespace rankwise::align
#endif
