// One tile on all lanes. Each lane takes a block of rows and runs one step behind the lane above, whose last
// row it receives between steps. So there is one lane shift for a whole column, and none of the correction
// passes that a striped layout needs.
#include "align/core/tile.hpp"

#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/core/simd/tile.cpp"
#include <hwy/foreach_target.h>

#include "align/core/simd/sweep-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {
namespace {

struct TileTask {
  const Model& model;
  const Tile& tile;
  Scratch& scratch;
  TileResult& result;
  TileTrace* trace;
  Score floor = 0;  ///< in local mode, a score that no cell is below

  bool only_four_bases() const {
    return HWY_NAMESPACE::only_four_bases(tile.letters.query) &&
           HWY_NAMESPACE::only_four_bases(tile.letters.target);
  }

  /// False if a score saturated.
  template <class Rule, class Scores>
  bool run() const;
};

template <class Rule, class Scores>
class TileKernel {
 public:
  using Lane = typename Rule::Lane;

  explicit TileKernel(const TileTask& task)
      : rule_(task.model),
        task_(task),
        height_(task.tile.left.size()),
        width_(task.tile.top.size()),
        vector_rows_(divide_up(height_, lanes * Rule::lane_rows)),
        lane_rows_(vector_rows_ * Rule::lane_rows),
        last_lane_((height_ - 1) / lane_rows_),
        steps_(divide_up(width_, step_columns) + last_lane_),
        rows_(vector_rows_, task.scratch.rows),
        top_(task.scratch.top.reserve<CarryValues>(steps_ * step_columns)),
        bottom_(task.scratch.bottom.reserve<CarryValues>(steps_ * step_columns + 1)),
        target_(task.scratch.target.reserve<Lane>((steps_ + lanes) * step_columns)) {
    if constexpr (records) {
      slots_ = task.trace->memory.reserve<Lane>(steps_ * vector_rows_ * Sweep<Rule, Scores>::slot_size);
      peaks_ = task.scratch.peaks.reserve<Lane>(steps_ * lanes);
    }
  }

  bool run() {
    load_left();
    load_top();
    load_target();
    if (!sweep_all()) return false;
    store_right();
    store_bottom();
    if constexpr (records) {
      task_.trace->trace =
          describe_trace<Rule>(task_.model, slots_, is_absolute<Rule> ? task_.floor : task_.tile.top.origin);
      task_.trace->lane_rows = lane_rows_;
      task_.trace->vector_rows = vector_rows_;
    }
    if constexpr (is_absolute<Rule>) find_peak();
    return true;
  }

 private:
  using CarryValues = typename Rule::CarryValues;
  static constexpr std::int64_t lanes = lane_count<Lane>;
  static constexpr bool records = Rule::traced_planes > 0;

  Score level_of(Score score) const { return is_absolute<Rule> ? score - task_.floor : 0; }

  /// Calls `visit(row, lane, first, count)` for each lane of each vector row, with the tile's rows in it.
  template <class Visit>
  HWY_INLINE void for_each_row(Visit visit) const {
    const std::int64_t height = height_;
    const std::int64_t vector_rows = vector_rows_;
    for (std::int64_t lane = 0, first = 0; first < height; ++lane) {
      for (std::int64_t row = 0; row < vector_rows && first < height; ++row, first += Rule::lane_rows) {
        visit(row, lane, first,
              Rule::lane_rows == 1 ? 1 : std::min<std::int64_t>(Rule::lane_rows, height - first));
      }
    }
  }

  void load_left() const {
    const Rule rule = rule_;
    const Rows<Rule> rows = rows_;
    typename Rule::RowValues padding{};
    if constexpr (is_absolute<Rule>) padding.fill(Rule::floor);
    for (std::int64_t row = 0; row < vector_rows_; ++row) rows.set_all_lanes(row, padding);
    const std::span<const Edge> edges = task_.tile.left.edges;
    Score level = level_of(task_.tile.left.origin);
    for_each_row([&](std::int64_t row, std::int64_t lane, std::int64_t first, std::int64_t count)
                     HWY_ATTR { rows.set(row, lane, rule.encode_row(edges.subspan(first, count), level)); });
  }

  void store_right() const {
    const Rule rule = rule_;
    const Rows<Rule> rows = rows_;
    Border& right = task_.result.right;
    right.origin = task_.tile.top.last_score();
    right.edges.resize(height_);
    const std::span<Edge> edges = right.edges;
    Score level = level_of(right.origin);
    for_each_row([&](std::int64_t row, std::int64_t lane, std::int64_t first, std::int64_t count)
                     HWY_ATTR { rule.decode_row(rows.get(row, lane), edges.subspan(first, count), level); });
  }

  void load_top() const {
    const Rule rule = rule_;
    const std::span<const Edge> edges = task_.tile.top.edges;
    CarryValues* HWY_RESTRICT const top = top_;
    Score level = level_of(task_.tile.top.origin);
    for (std::size_t column = 0; column < edges.size(); ++column) {
      const CarryValues values = rule.encode_carry(edges[column], level);
      for (int p = 0; p < Rule::carry_planes; ++p) top[column][p] = values[p];
    }
    std::fill(top + width_, top + steps_ * step_columns, CarryValues{});
  }

  void store_bottom() const {
    const Rule rule = rule_;
    Border& bottom = task_.result.bottom;
    bottom.origin = task_.tile.left.last_score();
    bottom.edges.resize(width_);
    const std::span<Edge> edges = bottom.edges;
    CarryValues* HWY_RESTRICT const carried = bottom_ + last_lane_ * step_columns;
    // An absolute carry has the score of the column before its own.
    constexpr int lag = is_absolute<Rule> ? 1 : 0;
    if constexpr (lag > 0) carried[width_][0] = rows_.get(last_row(), last_lane_)[0];
    const int bit = static_cast<int>((height_ - 1) % Rule::lane_rows);
    Score level = level_of(bottom.origin);
    for (std::size_t column = 0; column < edges.size(); ++column) {
      CarryValues values;
      for (int p = 0; p < Rule::carry_planes; ++p) values[p] = carried[column + (p == 0 ? lag : 0)][p];
      edges[column] = rule.decode_carry(values, bit, level);
    }
  }

  /// The letters of even and of odd columns, each reversed, so that one load gives every lane its own.
  const Lane* target_values(std::int64_t step, int column) const {
    return target_ + column * (steps_ + lanes) + steps_ - step;
  }

  void load_target() const {
    std::fill_n(target_, (steps_ + lanes) * step_columns, Lane{0});
    const std::string_view letters = task_.tile.letters.target;
    Lane* HWY_RESTRICT const even = target_ + steps_;
    Lane* HWY_RESTRICT const odd = even + steps_ + lanes;
    const std::int64_t whole_steps = width_ / step_columns;
    for (std::int64_t step = 0; step < whole_steps; ++step) {
      even[-step] = Scores::target_value(letters[2 * step]);
      odd[-step] = Scores::target_value(letters[2 * step + 1]);
    }
    if (width_ % step_columns != 0) even[-whole_steps] = Scores::target_value(letters.back());
  }

  /// The vector row that holds the tile's last row.
  std::int64_t last_row() const { return (height_ - 1) % lane_rows_ / Rule::lane_rows; }

  LaneLetters<Lane> lane_queries() const {
    LaneLetters<Lane> queries;
    for (std::int64_t lane = 0; lane <= last_lane_; ++lane)
      queries[lane] = task_.tile.letters.query.substr(lane * lane_rows_, lane_rows_);
    return queries;
  }

  HWY_NOINLINE bool sweep_all() {
    Sweep<Rule, Scores> sweep{rule_, Scores(task_.model, lane_queries(), vector_rows_, task_.scratch),
                              splat<Lane>(std::numeric_limits<Lane>::min()), rows_, slots_};
    Carries<Rule> carries{};
    const std::int64_t tapped_row = last_row();
    for (std::int64_t step = 0; step < steps_; ++step) {
      if (step >= lanes - 1 && step < width_ / step_columns) {
        take_step(sweep, carries, step, tapped_row, AllLanes());
      } else {
        const ActiveLanes<Lane> active{{lanes_between<Lane>(step + 1 - divide_up(width_, 2), step + 1),
                                        lanes_between<Lane>(step + 1 - width_ / 2, step + 1)}};
        take_step(sweep, carries, step, tapped_row, active);
      }
      if constexpr (is_absolute<Rule>) {
        if constexpr (records) hn::Store(sweep.peak, Tag<Lane>(), peaks_ + step * lanes);
        if (!hn::AllFalse(Tag<Lane>(), hn::Eq(sweep.peak, splat<Lane>(Rule::ceiling)))) return false;
      }
    }
    hn::StoreU(sweep.peak, Tag<Lane>(), lane_peaks_.data());
    return true;
  }

  template <class Active>
  HWY_INLINE void take_step(Sweep<Rule, Scores>& sweep, Carries<Rule>& carries, std::int64_t step,
                            std::int64_t tapped_row, const Active& active) const {
    const std::int64_t vector_rows = vector_rows_;
    const CarryValues* const top = top_ + step * step_columns;
    CarryValues* const bottom = bottom_ + step * step_columns;
#pragma GCC unroll 2
    for (int c = 0; c < step_columns; ++c) sweep.scores.aim(c, target_values(step, c), {0, vector_rows});
#pragma GCC unroll 2
    for (int c = 0; c < step_columns; ++c) {
      for (int p = 0; p < Rule::carry_planes; ++p)
        carries.planes[c][p] = slide_in<Lane>(carries.planes[c][p], top[c][p]);
    }
    sweep.descend({0, tapped_row + 1}, carries, active);
    const std::int64_t lane = last_lane_;
#pragma GCC unroll 2
    for (int c = 0; c < step_columns; ++c) {
      for (int p = 0; p < Rule::carry_planes; ++p) bottom[c][p] = hn::ExtractLane(carries.planes[c][p], lane);
    }
    sweep.descend({tapped_row + 1, vector_rows}, carries, active);
  }

  void find_peak() const {
    const Lane highest = std::ranges::max(lane_peaks_);
    const Score score = task_.floor + highest - Rule::floor;
    End first;
    for (std::int64_t lane = 0; records && lane <= last_lane_; ++lane) {
      if (lane_peaks_[lane] != highest) continue;
      const std::int64_t used_rows = std::min(vector_rows_, height_ - lane * vector_rows_);
      const Cell found = locate_peak(peaks_, slots_, vector_rows_, used_rows, lane, highest);
      const Cell cell{lane * vector_rows_ + found.row + 1, found.column - lane * step_columns + 1};
      if (found.row >= 0 && cell.column >= 1 && cell.column <= width_) first.improve({score, cell});
    }
    task_.result.peak = {score, first.cell};
  }

  Rule rule_;
  const TileTask& task_;
  std::int64_t height_;
  std::int64_t width_;
  std::int64_t vector_rows_;
  std::int64_t lane_rows_;
  std::int64_t last_lane_;  ///< the one that holds the tile's last row
  std::int64_t steps_;
  Rows<Rule> rows_;
  CarryValues* top_;
  CarryValues* bottom_;
  Lane* target_;
  Lane* slots_ = nullptr;
  Lane* peaks_ = nullptr;
  std::array<Lane, lanes> lane_peaks_{};
};

template <class Rule, class Scores>
bool TileTask::run() const {
  return TileKernel<Rule, Scores>(*this).run();
}

bool run_tile(const TileTask& task, int lane_bytes) {
  return task.trace != nullptr ? run_rule<true>(task.model, lane_bytes, task)
                               : run_rule<false>(task.model, lane_bytes, task);
}

/// The lowest and the highest score on a tile's top and left borders.
std::pair<Score, Score> border_extremes(const Tile& tile) {
  std::pair extremes(tile.top.origin, tile.top.origin);
  for (const Border* border : {&tile.top, &tile.left}) {
    Score score = border->origin;
    for (const Edge& edge : border->edges) {
      score += edge.step;
      extremes = {std::min(extremes.first, score), std::max(extremes.second, score)};
    }
  }
  return extremes;
}

/// Lanes hold a score less a floor that is the tile's own, so that even a long alignment fits 16 bits.
void fill_local_tile(TileTask task) {
  const Model& model = task.model;
  const auto [lowest, highest] = border_extremes(task.tile);
  const Score longest_gap = std::min(task.tile.left.size(), task.tile.top.size());
  task.floor = std::max<Score>(0, lowest - model.scoring.gap_cost(longest_gap + 1) - model.scoring.gap_open);
  for (const int lane_bytes : {1, 2, 4}) {
    if (model.absolute_fits(lane_bytes, highest - task.floor) && run_tile(task, lane_bytes)) return;
  }
  throw std::logic_error("a tile is too large for its scoring");
}

}  // namespace

void fill_tile_on_target(const Model& model, const Tile& tile, Scratch& scratch, TileResult& result,
                         TileTrace* trace) {
  const TileTask task{model, tile, scratch, result, trace};
  if (model.local()) {
    fill_local_tile(task);
  } else {
    run_tile(task, model.difference_bytes);
  }
}

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::align {

HWY_EXPORT(fill_tile_on_target);

void fill_tile(const Model& model, const Tile& tile, Scratch& scratch, TileResult& result, TileTrace* trace) {
  HWY_DYNAMIC_DISPATCH(fill_tile_on_target)(model, tile, scratch, result, trace);
}

}  // namespace rankwise::align
#endif
