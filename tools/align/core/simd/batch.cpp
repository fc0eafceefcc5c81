// Short pairs side by side, one in each lane (Rognes, "Faster Smith-Waterman database searches with
// inter-sequence SIMD parallelisation", 2011). In global mode only a band of diagonals is computed, and each
// pair's score then shows whether that was enough (Ukkonen, "Algorithms for approximate string matching",
// 1985).
#include "align/core/batch.hpp"

#include <vector>

#include "align/core/traceback.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/core/simd/batch.cpp"
#include <hwy/foreach_target.h>

#include "align/core/simd/sweep-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {
namespace {

/// The vector rows that a step computes, and the slot that row 0 would have.
struct StepRows {
  std::int32_t begin;
  std::int32_t end;
  std::int64_t slot;
};

struct LaneOracle {
  Trace trace;
  const StepRows* steps;
  std::int64_t lane;

  bool reaches(Cell cell, Score score) const {
    const StepRows& rows = steps[static_cast<std::uint64_t>(cell.column - 1) / step_columns];
    const std::int64_t row = trace.planes > 1 ? (cell.row - 1) / word_rows : cell.row - 1;
    return row >= rows.begin && row < rows.end && trace.reaches(rows.slot + row, lane, cell, score);
  }
};

HWY_NOINLINE void finish_item(const Model& model, Detail detail, const End& end, LaneOracle oracle,
                              BatchItem& item) {
  item.score = end.score;
  item.solved = true;
  finish(model, item.pair, end, detail, oracle, *item.result);
}

struct BatchTask {
  const Model& model;
  const Batch& batch;
  Scratch& scratch;
  Buffer& trace;

  bool only_four_bases() const {
    for (const BatchItem& item : batch.items) {
      if (!HWY_NAMESPACE::only_four_bases(item.pair.query) ||
          !HWY_NAMESPACE::only_four_bases(item.pair.target))
        return false;
    }
    return true;
  }

  template <class Rule, class Scores>
  void run() const;
};

template <class Rule, class Scores>
class BatchKernel {
 public:
  using Lane = typename Rule::Lane;

  explicit BatchKernel(const BatchTask& task)
      : rule_(task.model),
        task_(task),
        model_(task.model),
        items_(task.batch.items),
        vector_rows_(divide_up(longest_query(), Rule::lane_rows)),
        steps_(divide_up(items_.back().pair.columns(), step_columns)),
        rows_(vector_rows_, task.scratch.rows),
        step_rows_(task.scratch.top.reserve<StepRows>(steps_)) {
    // Spare lanes repeat the last pair.
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      const Pair pair = items_[std::min(lane, std::ssize(items_) - 1)].pair;
      queries_[lane] = pair.query;
      targets_[lane] = pair.target;
    }
  }

  void run() {
    const std::int64_t slots = plan_steps();
    if constexpr (records) slots_ = task_.trace.reserve<Lane>(slots * Sweep<Rule, Scores>::slot_size);
    if constexpr (records && is_absolute<Rule>) peaks_ = task_.scratch.peaks.reserve<Lane>(steps_ * lanes);
    if (needs_last_rows()) plan_taps();
    load_left();
    sweep_all();
    for (std::int64_t lane = 0; lane < std::ssize(items_); ++lane) conclude(lane);
  }

 private:
  using CarryValues = typename Rule::CarryValues;
  static constexpr std::int64_t lanes = lane_count<Lane>;
  static constexpr bool records = Rule::traced_planes > 0;

  /// The lanes whose query ends in one vector row.
  struct Tap {
    HWY_ALIGN Lane selected[lanes];
    std::int64_t row;
  };

  std::int64_t longest_query() const {
    std::int64_t longest = 0;
    for (const BatchItem& item : items_) longest = std::max(longest, item.pair.rows());
    return longest;
  }

  bool needs_last_rows() const { return !is_absolute<Rule> && model_.frees_target_ends(); }

  /// Returns the number of slots.
  std::int64_t plan_steps() const {
    const Band band = task_.batch.band;
    std::int64_t slots = 0;
    for (std::int64_t step = 0; step < steps_; ++step) {
      const std::int64_t begin =
          std::max<std::int64_t>(0, step * step_columns - band.highest) / Rule::lane_rows;
      const std::int64_t end =
          std::min(vector_rows_, divide_up((step + 1) * step_columns - band.lowest, Rule::lane_rows));
      step_rows_[step] = {static_cast<std::int32_t>(begin), static_cast<std::int32_t>(end), slots - begin};
      slots += end - begin;
    }
    return slots;
  }

  void plan_taps() {
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      const std::int64_t row = (std::ssize(queries_[lane]) - 1) / Rule::lane_rows;
      std::int64_t k = 0;
      while (k < tap_count_ && taps_[k].row < row) ++k;
      if (k == tap_count_ || taps_[k].row != row) {
        for (std::int64_t later = tap_count_++; later > k; --later) taps_[later] = taps_[later - 1];
        taps_[k] = {{}, row};
      }
      taps_[k].selected[lane] = static_cast<Lane>(-1);
    }
    last_rows_ = task_.scratch.bottom.reserve<Lane>(steps_ * step_columns * Rule::carry_planes * lanes);
  }

  typename Rule::RowValues encode_uniform_row(Edge edge, Score& level) const {
    std::array<Edge, Rule::lane_rows> edges;
    edges.fill(edge);
    return rule_.encode_row(edges, level);
  }

  void load_left() const {
    Score level = 0;
    for (std::int64_t row = 0; row < vector_rows_; ++row) {
      rows_.set_all_lanes(row, encode_uniform_row(model_.left_edge(row + 1), level));
    }
  }

  /// Rows that come into the band start as a gap down from the row above. They still hold the left border,
  /// which is such a gap, but has paid its opening long ago and has another score.
  HWY_INLINE void enter_rows(const Rows<Rule>& rows, Range entering,
                             const typename Rule::RowValues& opening) const {
    const Tag<Lane> tag;
    for (std::int64_t row = entering.begin; row < entering.end; ++row) {
      if (row == entering.begin) rows.set_all_lanes(row, opening);
      if constexpr (records) {
        const auto rise = splat<Lane>(row == entering.begin ? opening[0] : 0);
        hn::Store(hn::Add(hn::Load(tag, rows.plane(row - 1, 0)), rise), tag, rows.plane(row, 0));
      }
    }
  }

  HWY_NOINLINE void sweep_all() {
    Sweep<Rule, Scores> sweep{rule_, Scores(model_, queries_, vector_rows_, task_.scratch),
                              splat<Lane>(std::numeric_limits<Lane>::min()), rows_, slots_};
    const Lane* const target =
        interleave<Lane, Scores::target_value>(targets_, steps_ * step_columns, task_.scratch.target);
    Score level = 0;
    const auto opening_row = encode_uniform_row(model_.gap_edge(true), level);
    level = 0;
    const CarryValues opening = rule_.encode_carry(model_.top_edge(1), level);
    const CarryValues extending = rule_.encode_carry(model_.top_edge(2), level);
    std::int64_t ended[step_columns] = {};
    Range before{-1, step_rows_[0].end};
    for (std::int64_t step = 0; step < steps_; ++step) {
      const Range range{step_rows_[step].begin, step_rows_[step].end};
      if constexpr (!is_absolute<Rule>) enter_rows(sweep.rows, {before.end, range.end}, opening_row);
      Carries<Rule> carries;
#pragma GCC unroll 2
      for (int c = 0; c < step_columns; ++c)
        sweep.scores.aim(c, target + (step * step_columns + c) * lanes, range);
#pragma GCC unroll 2
      for (int c = 0; c < step_columns; ++c) {
        const CarryValues& top = c == 0 && range.begin > before.begin ? opening : extending;
        for (int p = 0; p < Rule::carry_planes; ++p) carries.planes[c][p] = splat<Lane>(top[p]);
        while (ended[c] < lanes && std::ssize(targets_[ended[c]]) <= step * step_columns + c) ++ended[c];
      }
      if (ended[1] == 0) {
        take_step(sweep, carries, step, range, AllLanes());
      } else {
        take_step(
            sweep, carries, step, range,
            ActiveLanes<Lane>{{lanes_between<Lane>(ended[0], lanes), lanes_between<Lane>(ended[1], lanes)}});
      }
      if constexpr (records && is_absolute<Rule>) hn::Store(sweep.peak, Tag<Lane>(), peaks_ + step * lanes);
      before = range;
    }
    hn::StoreU(sweep.peak, Tag<Lane>(), lane_peaks_.data());
  }

  template <class Active>
  HWY_INLINE void take_step(Sweep<Rule, Scores>& sweep, Carries<Rule>& carries, std::int64_t step,
                            Range range, const Active& active) const {
    const Tag<Lane> tag;
    if (is_absolute<Rule> || tap_count_ == 0) return sweep.descend(range, carries, active);
    for (std::int64_t k = 0; k < tap_count_; ++k) {
      sweep.descend({k == 0 ? 0 : taps_[k - 1].row + 1, taps_[k].row + 1}, carries, active);
      const Mask<Lane> selected = hn::MaskFromVec(hn::Load(tag, taps_[k].selected));
#pragma GCC unroll 2
      for (int c = 0; c < step_columns; ++c) {
        for (int p = 0; p < Rule::carry_planes; ++p) {
          Lane* const kept = last_rows_ + ((step * step_columns + c) * Rule::carry_planes + p) * lanes;
          const Vector<Lane> carry = carries.planes[c][p];
          hn::Store(k == 0 ? carry : hn::IfThenElse(selected, carry, hn::Load(tag, kept)), tag, kept);
        }
      }
    }
  }

  void conclude(std::int64_t lane) const {
    BatchItem& item = items_[lane];
    End end = best_border_end(model_, item.pair);
    if constexpr (is_absolute<Rule>) {
      item.score = Score{lane_peaks_[lane]} - Rule::floor;
      if (lane_peaks_[lane] == Rule::ceiling) return;
      end.improve({item.score, peak_cell(lane)});
    } else if (model_.frees_target_ends()) {
      improve_along_last_row(lane, end);
      if (model_.frees_query_ends()) improve_along_last_column(lane, end);
    } else {
      item.score = corner_score(lane);
      const Band needed = band_around(item.pair, straying_limit(model_, item.pair, item.score));
      if (needed.lowest < task_.batch.band.lowest || needed.highest > task_.batch.band.highest) return;
      end = {item.score, {item.pair.rows(), item.pair.columns()}};
    }
    finish_item(model_, task_.batch.detail, end, {describe_trace<Rule>(model_, slots_, 0), step_rows_, lane},
                item);
  }

  Cell peak_cell(std::int64_t lane) const {
    if (!records || lane_peaks_[lane] == Rule::floor) return {};
    const Cell found =
        locate_peak(peaks_, slots_, vector_rows_, std::ssize(queries_[lane]), lane, lane_peaks_[lane]);
    return {found.row + 1, found.column + 1};
  }

  /// Adds up the differences along the band's upper rim and down the last column. Each row still holds the
  /// difference with which it left the band, and the rim opens a gap wherever it steps down.
  Score corner_score(std::int64_t lane) const {
    const std::int64_t height = std::ssize(queries_[lane]);
    const std::int64_t width = std::ssize(targets_[lane]);
    const std::int64_t last_row = (height - 1) / Rule::lane_rows;
    Score rise =
        rule_.total_rise(rows_.get(last_row, lane), static_cast<int>(height - last_row * Rule::lane_rows));
    for (std::int64_t row = 0; row < last_row; ++row)
      rise += rule_.total_rise(rows_.get(row, lane), Rule::lane_rows);
    const std::int64_t openings = 1 + divide_up(step_rows_[(width - 1) / step_columns].begin, step_columns);
    return rise - openings * model_.scoring.gap_open - (height + width) * model_.scoring.gap_extend;
  }

  void improve_along_last_row(std::int64_t lane, End& end) const {
    const std::int64_t height = std::ssize(queries_[lane]);
    const int bit = static_cast<int>((height - 1) % Rule::lane_rows);
    Score score = model_.border_score({height, 0});
    End best;
    for (std::int64_t column = 0; column < std::ssize(targets_[lane]); ++column) {
      CarryValues values;
      for (int p = 0; p < Rule::carry_planes; ++p)
        values[p] = last_rows_[(column * Rule::carry_planes + p) * lanes + lane];
      score += rule_.decode_carry(values, bit, score).step;
      best.cell.column = score > best.score ? column : best.cell.column;
      best.score = std::max(best.score, score);
    }
    end.improve({best.score, {height, best.cell.column + 1}});
  }

  void improve_along_last_column(std::int64_t lane, End& end) const {
    const std::int64_t height = std::ssize(queries_[lane]);
    Score score = 0;
    End best;
    for (std::int64_t first = 0; first < height; first += Rule::lane_rows) {
      std::array<Edge, Rule::lane_rows> edges;
      rule_.decode_row(rows_.get(first / Rule::lane_rows, lane), edges, score);
      for (std::int64_t k = 0; k < std::min<std::int64_t>(Rule::lane_rows, height - first); ++k) {
        score += edges[k].step;
        best.cell.row = score > best.score ? first + k : best.cell.row;
        best.score = std::max(best.score, score);
      }
    }
    end.improve({best.score, {best.cell.row + 1, std::ssize(targets_[lane])}});
  }

  Rule rule_;
  Tap taps_[lanes] = {};
  const BatchTask& task_;
  const Model& model_;
  std::span<BatchItem> items_;
  LaneLetters<Lane> queries_;
  LaneLetters<Lane> targets_;
  std::int64_t vector_rows_;
  std::int64_t steps_;
  Rows<Rule> rows_;
  StepRows* step_rows_;
  std::int64_t tap_count_ = 0;
  Lane* last_rows_ = nullptr;  ///< for each column, the carries below each lane's last row
  Lane* slots_ = nullptr;
  Lane* peaks_ = nullptr;
  std::array<Lane, lanes> lane_peaks_{};
};

template <class Rule, class Scores>
void BatchTask::run() const {
  BatchKernel<Rule, Scores>(*this).run();
}

}  // namespace

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

int vector_bytes_on_target() { return vector_bytes; }

void align_batch_on_target(const Model& model, const Batch& batch, Scratch& scratch, Buffer& trace) {
  const BatchTask task{model, batch, scratch, trace};
  batch.detail == Detail::traceback ? run_rule<true>(model, batch.lane_bytes, task)
                                    : run_rule<false>(model, batch.lane_bytes, task);
}

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::align {

HWY_EXPORT(target_name);
HWY_EXPORT(vector_bytes_on_target);
HWY_EXPORT(align_batch_on_target);

const char* instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

int batch_lanes(int lane_bytes) { return HWY_DYNAMIC_DISPATCH(vector_bytes_on_target)() / lane_bytes; }

void align_batch(const Model& model, const Batch& batch, Scratch& scratch, Buffer& trace) {
  HWY_DYNAMIC_DISPATCH(align_batch_on_target)(model, batch, scratch, trace);
}

}  // namespace rankwise::align
#endif
