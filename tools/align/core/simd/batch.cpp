// Short pairs side by side, one in each lane (Rognes, "Faster Smith-Waterman database searches with
// inter-sequence SIMD parallelisation", 2011). In global mode only a band of diagonals is computed, and each
// pair's score then shows whether that was enough (Ukkonen, "Algorithms for approximate string matching",
// 1985).
#include "align/core/batch.hpp"

#include <ranges>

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

/// Accepts the best end that a lane found, unless it saturated or the band was too narrow to prove it.
HWY_NOINLINE void conclude(const BatchTask& task, End end, LaneOracle oracle, BatchItem& item) {
  const Model& model = task.model;
  item.score = end.score;
  if (model.local() && !model.absolute_fits(task.batch.lane_bytes, end.score)) return;
  if (model.mode == Mode::global) {
    const Band needed = band_around(item.pair, straying_limit(model, item.pair, end.score));
    if (needed.lowest < task.batch.band.lowest || needed.highest > task.batch.band.highest) return;
  }
  end.improve(best_border_end(model, item.pair));
  finish(model, item.pair, end, task.batch.detail, oracle, *item.result);
  item.solved = true;
}

template <std::size_t Lanes>
struct Summits {
  std::array<std::int32_t, Lanes> height;
  std::array<std::int32_t, Lanes> place;  ///< from 1
};

/// The first highest point of each lane's running sum of `step(index, lane)`, within the lane's length.
template <std::size_t Lanes, class Step>
HWY_NOINLINE Summits<Lanes> find_summits(const std::array<std::int32_t, Lanes> lengths, Step step) {
  std::int32_t sums[Lanes] = {};
  std::int32_t heights[Lanes];
  std::int32_t places[Lanes] = {};
  std::fill_n(heights, Lanes, INT32_MIN);
  const std::int32_t longest = std::ranges::max(lengths);
  for (std::int32_t index = 0; index < longest; ++index) {
#pragma GCC unroll 1  // which leaves a loop for the compiler to vectorise
    for (std::size_t lane = 0; lane < Lanes; ++lane) {
      sums[lane] += step(index, lane) & (index < lengths[lane] ? -1 : 0);
      places[lane] = std::max(places[lane], (sums[lane] > heights[lane] ? -1 : 0) & (index + 1));
      heights[lane] = std::max(heights[lane], sums[lane]);
    }
  }
  return {std::to_array(heights), std::to_array(places)};
}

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
      heights_[lane] = static_cast<std::int32_t>(pair.rows());
      widths_[lane] = static_cast<std::int32_t>(pair.columns());
    }
  }

  void run() {
    const std::int64_t slots = plan_steps();
    if constexpr (records) slots_ = task_.trace.reserve<Lane>(slots * Sweep<Rule, Scores>::slot_size);
    if constexpr (records && is_absolute<Rule>) peaks_ = task_.scratch.peaks.reserve<Lane>(steps_ * lanes);
    if (needs_last_rows()) plan_taps();
    load_left();
    sweep_all();
    std::array<End, lanes> ends;
    if constexpr (is_absolute<Rule>) {
      find_peaks(ends);
    } else {
      model_.frees_target_ends() ? find_free_ends(ends) : find_corners(ends);
    }
    const Trace trace = describe_trace<Rule>(model_, slots_, 0);
    for (std::int64_t lane = 0; lane < std::ssize(items_); ++lane)
      conclude(task_, ends[lane], {trace, step_rows_, lane}, items_[lane]);
  }

 private:
  using CarryValues = typename Rule::CarryValues;
  static constexpr std::int64_t lanes = lane_count<Lane>;
  using PerLane = std::array<std::int32_t, lanes>;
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
    const CarryValues opening = rule_.encode_carry(model_.top_edge(1));
    const CarryValues extending = rule_.encode_carry(model_.top_edge(2));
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

  /// A lane's peak first appears in the step where its running peak reaches it.
  void find_peaks(std::span<End> ends) const {
    for (std::int64_t lane = 0; lane < std::ssize(items_); ++lane) {
      const Lane peak = lane_peaks_[lane];
      ends[lane].score = Score{peak} - Rule::Arithmetic::floor;
      if (!records || ends[lane].score == 0) continue;
      const auto steps = std::views::iota(std::int64_t{0}, steps_);
      const std::int64_t step = *std::ranges::partition_point(
          steps, [&](std::int64_t k) { return peaks_[k * lanes + lane] < peak; });
      const Lane* const slots = slots_ + step_rows_[step].slot * step_columns * lanes + lane;
      for (std::int64_t column = 0; column < step_columns && ends[lane].cell.row == 0; ++column) {
        std::int64_t row = 0;
        while (row < heights_[lane] && slots[(row * step_columns + column) * lanes] != peak) ++row;
        if (row < heights_[lane]) ends[lane].cell = {row + 1, step * step_columns + column + 1};
      }
    }
  }

  /// Adds up the differences along the band's upper rim and down the last column. Each row still holds the
  /// difference with which it left the band, and the rim opens a gap wherever it steps down.
  void find_corners(std::span<End> ends) const {
    PerLane rises{};
    for (std::int32_t row = 0; row < vector_rows_; ++row) {
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        const int rows = std::min(heights_[lane] - row * Rule::lane_rows, Rule::lane_rows);
        rises[lane] += rule_.total_rise(rows_.get(row, lane), std::max(rows, 1)) & (rows > 0 ? -1 : 0);
      }
    }
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      const Cell corner{heights_[lane], widths_[lane]};
      const std::int64_t openings =
          1 + divide_up(step_rows_[(corner.column - 1) / step_columns].begin, step_columns);
      ends[lane] = {rises[lane] - openings * model_.scoring.gap_open -
                        (corner.row + corner.column) * model_.scoring.gap_extend,
                    corner};
    }
  }

  void find_free_ends(std::span<End> ends) const {
    const auto across = find_summits(widths_, [&](std::int64_t column, std::int64_t lane) HWY_ATTR {
      CarryValues values;
      for (int p = 0; p < Rule::carry_planes; ++p)
        values[p] = last_rows_[(column * Rule::carry_planes + p) * lanes + lane];
      return rule_.decode_carry(values, (heights_[lane] - 1) & (Rule::lane_rows - 1)).step;
    });
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      ends[lane] = {model_.border_score({heights_[lane], 0}) + across.height[lane],
                    {heights_[lane], across.place[lane]}};
    }
    if (!model_.frees_query_ends()) return;
    const auto down = find_summits(heights_, [&](std::uint32_t row, std::int64_t lane) HWY_ATTR {
      return rule_.decode_row(rows_.get(row / Rule::lane_rows, lane), static_cast<int>(row % Rule::lane_rows))
          .step;
    });
    for (std::int64_t lane = 0; lane < lanes; ++lane)
      ends[lane].improve({down.height[lane], {down.place[lane], widths_[lane]}});
  }

  Rule rule_;
  Tap taps_[lanes] = {};
  const BatchTask& task_;
  const Model& model_;
  std::span<BatchItem> items_;
  LaneLetters<Lane> queries_;
  LaneLetters<Lane> targets_;
  PerLane heights_;
  PerLane widths_;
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
  const bool records = batch.detail == Detail::traceback;
  if (!model.local())
    return records ? run_on_differences<true>(model, task) : run_on_differences<false>(model, task);
  records ? run_on_width<AbsoluteRule, true>(model, batch.lane_bytes, task)
          : run_on_width<AbsoluteRule, false>(model, batch.lane_bytes, task);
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
