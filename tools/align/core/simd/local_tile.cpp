// One tile of a local alignment, in Farrar's layout ("Striped Smith-Waterman speeds database searches six
// times over other SIMD implementations", 2007). Each lane takes a block of rows and all lanes are in one
// column, so a vector of substitution scores is a plain load.
//
// An insertion that crosses into another lane is not known until the column is done. A scan over the lanes
// finds those, and the next column applies them as it reads its neighbour (Snytsar, "De(con)struction of the
// lazy-F loop", 2019). They need not start deletions, as the two gaps in the other order score the same.
#include <limits>
#include <stdexcept>
#include <utility>

#include "align/core/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/core/simd/local_tile.cpp"
#include <hwy/foreach_target.h>

#include "align/core/simd/floored-inl.hpp"
#include "align/core/simd/letters-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {
namespace {

struct LocalTask {
  const Model& model;
  const Tile& tile;
  Scratch& scratch;
  TileResult& result;
  TileTrace* trace;
  Score base;  ///< a score that no cell is below, and that the lanes' floor stands for
};

/// A cell of a border, and the gap from it into the next row or column.
template <class Lane>
struct Entry {
  Lane score;
  Lane gap;
};

/// Turns the edges of a border into entries and back, in order.
template <class Lane>
class BorderCodec {
 public:
  BorderCodec(const LocalTask& task, Score origin)
      : open_(task.model.scoring.gap_open),
        extend_(task.model.scoring.gap_extend),
        level_(origin - task.base) {}

  Entry<Lane> encode(Edge edge) {
    level_ += edge.step;
    return {Floored<Lane>::encode(level_), Floored<Lane>::encode(level_ - open_ + edge.credit - extend_)};
  }

  Edge decode(Entry<Lane> entry) {
    const Score before = std::exchange(level_, Score{entry.score} - Floored<Lane>::floor);
    return {static_cast<std::int32_t>(level_ - before),
            std::clamp(entry.gap - entry.score + open_ + extend_, 0, open_)};
  }

 private:
  int open_;
  int extend_;
  Score level_;
};

/// Subtracts an amount that may be up to the lanes' whole range.
template <class Lane>
class Decay {
 public:
  Decay() = default;
  explicit Decay(Score amount) {
    constexpr Score most = Floored<Lane>::ceiling / (Floored<Lane>::saturates ? 1 : 4);
    first_ = splat<Lane>(std::min(amount, most));
    second_ = splat<Lane>(std::clamp<Score>(amount - most, 0, most));
  }

  HWY_INLINE Vector<Lane> operator()(Vector<Lane> gap) const {
    return Floored<Lane>::subtract(Floored<Lane>::subtract(gap, first_), second_);
  }

 private:
  Vector<Lane> first_;
  Vector<Lane> second_;
};

/// The work of one column, kept in registers.
template <class Lane, bool Affine, bool Records>
struct Column {
  using V = Vector<Lane>;
  using Arithmetic = Floored<Lane>;
  static constexpr std::int64_t lanes = lane_count<Lane>;
  static constexpr std::int64_t row_size = Affine ? 2 * lanes : lanes;

  /// With `Crossing`, the column before still lacks the insertions from other lanes.
  template <bool Crossing>
  HWY_INLINE void advance(Lane* row, const Lane* score, Lane* traced) {
    const Tag<Lane> tag;
    V left = hn::Load(tag, row);
    if constexpr (Crossing) {
      left = hn::Max(left, crossing);
      crossing = Arithmetic::subtract(crossing, extend);
    }
    if constexpr (Records) hn::Store(left, tag, traced);
    const V deletion = Affine ? hn::Load(tag, row + lanes) : Arithmetic::subtract(left, extend);
    const V arrived = hn::Max(Arithmetic::add(diagonal, hn::Load(tag, score)), deletion);
    const V best = hn::Max(arrived, insertion);
    diagonal = left;
    peak = hn::Max(peak, arrived);
    hn::Store(best, tag, row);
    if constexpr (Affine) {
      const V opened = Arithmetic::subtract(arrived, open);
      insertion = Arithmetic::subtract(hn::Max(insertion, opened), extend);
      hn::Store(Arithmetic::subtract(hn::Max(deletion, opened), extend), tag, row + lanes);
    } else {
      insertion = Arithmetic::subtract(best, extend);
    }
  }

  template <bool Crossing, int Count>
  HWY_INLINE void advance_rows(Lane*& row, const Lane*& scores, Lane*& traced) {
#pragma GCC unroll 8
    for (int r = 0; r < Count; ++r) {
      advance<Crossing>(row, scores, traced);
      row += row_size;
      scores += lanes;
      if constexpr (Records) traced += step_columns * lanes;
    }
  }

  /// Where scores are low, the crossing insertions die out within a few rows.
  HWY_INLINE void descend(Lane* row, std::int64_t count, const Lane* scores, Lane* traced) {
    const V floor = splat<Lane>(Arithmetic::floor);
    insertion = peak = floor;
    for (bool live = true; live && count >= 8; count -= 8) {
      advance_rows<true, 8>(row, scores, traced);
      live = !hn::AllFalse(Tag<Lane>(), hn::Gt(crossing, floor));
    }
    for (; count >= 8; count -= 8) advance_rows<false, 8>(row, scores, traced);
    for (; count > 0; --count) advance_rows<true, 1>(row, scores, traced);
  }

  V open;
  V extend;
  V diagonal;
  V insertion;
  V crossing;  ///< the best insertion into the column before, from the lanes above
  V peak;
};

template <class Lane, bool Affine, bool Records>
class LocalTile {
 public:
  explicit LocalTile(const LocalTask& task)
      : task_(task),
        height_(task.tile.left.size()),
        width_(task.tile.top.size()),
        vector_rows_(divide_up(height_, lanes)),
        rows_(task.scratch.rows.reserve<Lane>(vector_rows_ * row_size)),
        top_(task.scratch.top.reserve<Entry<Lane>>(width_ + 1)),
        bottom_(task.scratch.bottom.reserve<Entry<Lane>>(width_)) {
    const Score extend = task.model.scoring.gap_extend;
    to_last_row_ = Decay<Lane>((vector_rows_ - 1) * extend);
    for (int round = 0; round < scan_rounds; ++round)
      over_lanes_[round] = Decay<Lane>((vector_rows_ * extend) << round);
    // One step more in front takes the left border, which is recorded like any column before the current one.
    const std::int64_t steps = divide_up(width_, step_columns) + 1;
    if constexpr (Records) slots_ = task.trace->memory.reserve<Lane>(steps * step_size()) + step_size();
  }

  /// False if a score saturated.
  bool run() {
    load_borders();
    if (!sweep(make_profile())) return false;
    store_borders();
    task_.result.peak = {task_.base + highest_ - floor, {}};
    if constexpr (Records) describe_trace();
    return true;
  }

 private:
  using V = Vector<Lane>;
  static constexpr std::int64_t lanes = lane_count<Lane>;
  static constexpr std::int64_t row_size = Column<Lane, Affine, Records>::row_size;
  static constexpr Lane floor = Floored<Lane>::floor;
  static constexpr int scan_rounds = std::countr_zero(static_cast<unsigned>(lanes));

  std::int64_t step_size() const { return vector_rows_ * step_columns * lanes; }
  Lane* traced(std::int64_t column) const {
    return Records ? slots_ + (column >> 1) * step_size() + (column & 1) * lanes : nullptr;
  }

  void load_borders() const {
    const Tile& tile = task_.tile;
    Lane* const rows = rows_;
    std::fill_n(rows, vector_rows_ * row_size, floor);
    BorderCodec<Lane> down(task_, tile.left.origin);
    const Edge* const left = tile.left.edges.data();
    for_each_lane_row(height_, vector_rows_, 1, [&](std::int64_t row, std::int64_t lane, std::int64_t index) {
      const Entry<Lane> entry = down.encode(left[index]);
      rows[row * row_size + row_size - lanes + lane] = entry.gap;
      rows[row * row_size + lane] = entry.score;
    });
    BorderCodec<Lane> across(task_, tile.top.origin);
    Entry<Lane>* top = top_;
    *top++ = across.encode({});
    for (const Edge edge : tile.top.edges) *top++ = across.encode(edge);
  }

  void store_borders() const {
    TileResult& result = task_.result;
    result.right.origin = task_.tile.top.last_score();
    result.right.edges.resize(height_);
    BorderCodec<Lane> down(task_, result.right.origin);
    const Lane* const rows = rows_;
    Edge* const right = result.right.edges.data();
    for_each_lane_row(height_, vector_rows_, 1, [&](std::int64_t row, std::int64_t lane, std::int64_t index) {
      right[index] =
          down.decode({rows[row * row_size + lane], rows[row * row_size + row_size - lanes + lane]});
    });
    result.bottom.origin = task_.tile.left.last_score();
    result.bottom.edges.resize(height_ % lanes == 0 ? width_ : 0);
    BorderCodec<Lane> across(task_, result.bottom.origin);
    const Entry<Lane>* bottom = bottom_;
    for (Edge& edge : result.bottom.edges) edge = across.decode(*bottom++);
  }

  /// For each letter of the target, its scores against all rows, laid out as the rows are.
  const Lane* make_profile() const {
    const Model& model = task_.model;
    const LaneLetters<Lane> queries = split_into_lanes<Lane>(task_.tile.letters.query, vector_rows_);
    const std::int64_t stride = vector_rows_ * lanes;
    Lane* const profile = task_.scratch.letters.reserve<Lane>(stride * padded_codes);
    const Lane* const codes = interleave<Lane, padded_code<Lane>>(queries, vector_rows_, task_.scratch.query);
    if (model.scoring.matrix) {
      const ScoreTable<Lane> table(model, 0);
      for (std::int64_t k = 0; k < stride; k += lanes) table.spread(codes + k, profile + k, stride);
      return profile;
    }
    std::uint32_t present = 0;
    for (const char letter : task_.tile.letters.target) present |= 1U << padded_code<Lane>(letter);
    const auto match = static_cast<Lane>(model.scoring.match);
    const auto mismatch = static_cast<Lane>(model.scoring.mismatch);
    for (; present != 0; present &= present - 1) {
      const auto code = static_cast<Lane>(std::countr_zero(present));
      for (std::int64_t k = 0; k < stride; ++k)
        profile[code * stride + k] = codes[k] == code ? match : mismatch;
    }
    return profile;
  }

  /// The best insertion into each lane, given those that come from the lane just above.
  template <int Round = 0>
  HWY_INLINE V scan_lanes(V entering) const {
    if constexpr (Round == scan_rounds) {
      return entering;
    } else {
      return scan_lanes<Round + 1>(
          hn::Max(entering, over_lanes_[Round](slide_in<Lane, 1 << Round>(entering, floor))));
    }
  }

  HWY_NOINLINE bool sweep(const Lane* profile) {
    const Tag<Lane> tag;
    const std::int64_t count = vector_rows_;
    const Score extend = task_.model.scoring.gap_extend;

    const V lowest = splat<Lane>(floor);
    Column<Lane, Affine, Records> column{
        splat<Lane>(task_.model.scoring.gap_open), splat<Lane>(extend), lowest, lowest, lowest, lowest};
    const Lane* const last_row = rows_ + (count - 1) * row_size;
    V last_scores = hn::Load(tag, last_row);
    const std::string_view target = task_.tile.letters.target;
    const Entry<Lane>* const top = top_;
    Entry<Lane>* const bottom = bottom_;
    for (std::int64_t j = 0; j < std::ssize(target); ++j) {
      column.diagonal = slide_in<Lane>(last_scores, top[j].score);
      column.descend(rows_, count, profile + padded_code<Lane>(target[j]) * count * lanes, traced(j - 1));
      column.crossing = slide_in<Lane>(column.insertion, top[j + 1].gap);
      V leaving = column.insertion;
      if (!hn::AllFalse(tag, hn::Gt(over_lanes_[0](column.crossing), leaving))) {
        column.crossing = scan_lanes(column.crossing);
        leaving = hn::Max(leaving, over_lanes_[0](column.crossing));
      }
      last_scores = hn::Max(hn::Load(tag, last_row), to_last_row_(column.crossing));
      bottom[j] = {hn::ExtractLane(last_scores, lanes - 1), hn::ExtractLane(leaving, lanes - 1)};
      if (!note_peak(column.peak, j)) return false;
    }
    apply_crossing(column.crossing, column.extend);

    return true;
  }

  /// False if a score saturated.
  HWY_INLINE bool note_peak(V peak, std::int64_t column) {
    if (hn::AllFalse(Tag<Lane>(), hn::Gt(peak, splat<Lane>(highest_)))) return true;
    highest_ = highest_lane<Lane>(peak);
    peak_column_ = column;
    return highest_ < Floored<Lane>::ceiling;
  }

  /// Completes the last column.
  HWY_INLINE void apply_crossing(V crossing, V extend) const {
    const Tag<Lane> tag;
    for (std::int64_t r = 0; r < vector_rows_; ++r, crossing = Floored<Lane>::subtract(crossing, extend)) {
      const V best = hn::Max(hn::Load(tag, rows_ + r * row_size), crossing);
      hn::Store(best, tag, rows_ + r * row_size);
      if constexpr (Records) hn::Store(best, tag, traced(width_ - 1) + r * step_columns * lanes);
    }
  }

  void describe_trace() const {
    task_.trace->trace = {.slots = reinterpret_cast<const std::byte*>(slots_),
                          .recurrence = Recurrence::absolute,
                          .lane_bytes = sizeof(Lane),
                          .vector_bytes = vector_bytes,
                          .origin = task_.base - floor};
    task_.trace->lane_rows = task_.trace->vector_rows = vector_rows_;
    task_.trace->lane_lag = 0;
    const Lane* const column = traced(peak_column_);
    Cell& first = task_.result.peak.cell;
    for_each_lane_row(height_, vector_rows_, 1, [&](std::int64_t row, std::int64_t lane, std::int64_t index) {
      if (first.row == 0 && column[row * step_columns * lanes + lane] == highest_)
        first = {index + 1, peak_column_ + 1};
    });
  }

  Decay<Lane> to_last_row_;              ///< of an insertion from a lane's first row
  Decay<Lane> over_lanes_[scan_rounds];  ///< through 1, 2, 4, ... lanes
  const LocalTask& task_;
  std::int64_t height_;
  std::int64_t width_;
  std::int64_t vector_rows_;
  Lane* rows_;        ///< for each row its score, and under affine gaps the deletion into the next column
  Entry<Lane>* top_;  ///< from the corner
  Entry<Lane>* bottom_;
  Lane* slots_ = nullptr;
  std::int64_t peak_column_ = 0;

  Lane highest_ = floor;
};

template <class Lane, bool Records>
bool run_recording(const LocalTask& task) {
  if (task.model.scoring.gap_open > 0) return LocalTile<Lane, true, Records>(task).run();
  return LocalTile<Lane, false, Records>(task).run();
}

template <class Lane>
bool try_lanes(const LocalTask& task, Score highest) {
  if (!task.model.absolute_fits(sizeof(Lane), highest - task.base)) return false;
  return task.trace != nullptr ? run_recording<Lane, true>(task) : run_recording<Lane, false>(task);
}

/// The lowest and the highest score on a tile's top and left borders.
std::pair<Score, Score> border_extremes(const Tile& tile) {
  Score lowest = tile.top.origin;
  Score highest = lowest;
  for (const Border* border : {&tile.top, &tile.left}) {
    Score score = border->origin;
    for (const Edge& edge : border->edges) {
      score += edge.step;
      lowest = std::min(lowest, score);
      highest = std::max(highest, score);
    }
  }
  return {lowest, highest};
}

}  // namespace

/// Each tile has its own base, so that even a long alignment fits 16 bits.
void fill_local_tile_on_target(const Model& model, const Tile& tile, Scratch& scratch, TileResult& result,
                               TileTrace* trace) {
  const auto [lowest, highest] = border_extremes(tile);
  const Score longest_gap = std::min(tile.left.size(), tile.top.size());
  const Score base =
      std::max<Score>(0, lowest - model.scoring.gap_cost(longest_gap + 1) - model.scoring.gap_open);
  const LocalTask task{model, tile, scratch, result, trace, base};
  if (try_lanes<std::int8_t>(task, highest) || try_lanes<std::int16_t>(task, highest) ||
      try_lanes<std::int32_t>(task, highest))
    return;
  throw std::logic_error("a tile is too large for its scoring");
}

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::align {

HWY_EXPORT(fill_local_tile_on_target);

void fill_local_tile(const Model& model, const Tile& tile, Scratch& scratch, TileResult& result,
                     TileTrace* trace) {
  HWY_DYNAMIC_DISPATCH(fill_local_tile_on_target)(model, tile, scratch, result, trace);
}

}  // namespace rankwise::align
#endif
