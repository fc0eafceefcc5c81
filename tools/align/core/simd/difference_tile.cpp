// One tile, by differences. Each lane takes a block of rows and runs one step behind the lane above, whose
// last row it receives between steps. So there is one lane shift for a whole column, and none of the
// correction passes that a striped layout needs.
#include "align/core/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/core/simd/difference_tile.cpp"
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

  bool only_four_bases() const {
    return HWY_NAMESPACE::only_four_bases(tile.letters.query) &&
           HWY_NAMESPACE::only_four_bases(tile.letters.target);
  }

  template <class Rule, class Scores>
  void run() const;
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
        top_(task.scratch.top.reserve<Lane>(steps_ * step_carries)),
        bottom_(task.scratch.bottom.reserve<Lane>(steps_ * step_carries)),
        target_(task.scratch.target.reserve<Lane>((steps_ + lanes) * step_columns)) {
    if constexpr (records) {
      slots_ = task.trace->memory.reserve<Lane>(steps_ * vector_rows_ * Sweep<Rule, Scores>::slot_size);
    }
  }

  void run() {
    load_left();
    load_top();
    load_target();
    sweep_all();
    store_right();
    store_bottom();
    if constexpr (records) {
      task_.trace->trace = describe_trace<Rule>(task_.model, slots_, task_.tile.top.origin);
      task_.trace->lane_rows = lane_rows_;
      task_.trace->vector_rows = vector_rows_;
      task_.trace->lane_lag = 1;
    }
  }

 private:
  static constexpr std::int64_t step_carries = step_columns * Rule::carry_planes;
  static constexpr std::int64_t lanes = lane_count<Lane>;
  static constexpr bool records = Rule::traced_planes > 0;

  void load_left() const {
    const Rule rule = rule_;
    const Rows<Rule> rows = rows_;
    for (std::int64_t row = 0; row < vector_rows_; ++row) rows.set_all_lanes(row, {});
    const std::span<const Edge> edges = task_.tile.left.edges;
    Score level = 0;
    for_each_lane_row(height_, vector_rows_, Rule::lane_rows,
                      [&](std::int64_t row, std::int64_t lane, std::int64_t first) HWY_ATTR {
                        rows.set(row, lane, rule.encode_row(edges_from(edges, first), level));
                      });
  }

  void store_right() const {
    const Rule rule = rule_;
    const Rows<Rule> rows = rows_;
    Border& right = task_.result.right;
    right.origin = task_.tile.top.last_score();
    right.edges.resize(height_);
    const std::span<Edge> edges = right.edges;
    for_each_lane_row(height_, vector_rows_, Rule::lane_rows,
                      [&](std::int64_t row, std::int64_t lane, std::int64_t first) HWY_ATTR {
                        const typename Rule::RowValues values = rows.get(row, lane);
                        int bit = 0;
                        for (Edge& edge : edges_from(edges, first)) edge = rule.decode_row(values, bit++);
                      });
  }

  /// The edges that one lane of one vector holds.
  template <class Edges>
  static Edges edges_from(Edges edges, std::int64_t first) {
    return edges.subspan(
        first, Rule::lane_rows == 1 ? 1 : std::min<std::size_t>(Rule::lane_rows, edges.size() - first));
  }

  void load_top() const {
    const Rule rule = rule_;
    const std::span<const Edge> edges = task_.tile.top.edges;
    Lane* HWY_RESTRICT const top = top_;
    for (std::size_t column = 0; column < edges.size(); ++column) {
      const typename Rule::CarryValues values = rule.encode_carry(edges[column]);
      for (int p = 0; p < Rule::carry_planes; ++p) top[column * Rule::carry_planes + p] = values[p];
    }
    std::fill(top + width_ * Rule::carry_planes, top + steps_ * step_carries, Lane{0});
  }

  void store_bottom() const {
    const Rule rule = rule_;
    Border& bottom = task_.result.bottom;
    bottom.origin = task_.tile.left.last_score();
    bottom.edges.resize(width_);
    const std::span<Edge> edges = bottom.edges;
    const Lane* HWY_RESTRICT const carried = bottom_ + last_lane_ * step_carries;
    const int bit = static_cast<int>((height_ - 1) % Rule::lane_rows);
    for (std::size_t column = 0; column < edges.size(); ++column) {
      typename Rule::CarryValues values;
      for (int p = 0; p < Rule::carry_planes; ++p) values[p] = carried[column * Rule::carry_planes + p];
      const Edge edge = rule.decode_carry(values, bit);
      edges[column].step = edge.step;
      edges[column].credit = edge.credit;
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

  HWY_NOINLINE void sweep_all() const {
    const LaneLetters<Lane> queries = split_into_lanes<Lane>(task_.tile.letters.query, lane_rows_);
    Sweep<Rule, Scores> sweep{
        rule_, Scores(task_.model, queries, vector_rows_, task_.scratch), {}, rows_, slots_};
    Carries<Rule> carries{};
    const std::int64_t tapped_row = last_row();
    for (std::int64_t step = 0; step < steps_; ++step) {
      if (step >= last_lane_ && step < width_ / step_columns) {
        take_step(sweep, carries, step, tapped_row, AllLanes());
      } else {
        const ActiveLanes<Lane> active{{lanes_between<Lane>(step + 1 - divide_up(width_, 2), step + 1),
                                        lanes_between<Lane>(step + 1 - width_ / 2, step + 1)}};
        take_step(sweep, carries, step, tapped_row, active);
      }
    }
  }

  template <class Active>
  HWY_INLINE void take_step(Sweep<Rule, Scores>& sweep, Carries<Rule>& carries, std::int64_t step,
                            std::int64_t tapped_row, const Active& active) const {
    const std::int64_t vector_rows = vector_rows_;
    const Lane* const top = top_ + step * step_carries;
    Lane* const bottom = bottom_ + step * step_carries;
#pragma GCC unroll 2
    for (int c = 0; c < step_columns; ++c) sweep.scores.aim(c, target_values(step, c), {0, vector_rows});
#pragma GCC unroll 2
    for (int c = 0; c < step_columns; ++c) {
      for (int p = 0; p < Rule::carry_planes; ++p)
        carries.planes[c][p] = slide_in<Lane>(carries.planes[c][p], top[c * Rule::carry_planes + p]);
    }
    sweep.descend({0, tapped_row + 1}, carries, active);
    const std::int64_t lane = last_lane_;
#pragma GCC unroll 2
    for (int c = 0; c < step_columns; ++c) {
      for (int p = 0; p < Rule::carry_planes; ++p)
        bottom[c * Rule::carry_planes + p] = hn::ExtractLane(carries.planes[c][p], lane);
    }
    sweep.descend({tapped_row + 1, vector_rows}, carries, active);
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
  Lane* top_;
  Lane* bottom_;
  Lane* target_;
  Lane* slots_ = nullptr;
};

template <class Rule, class Scores>
void TileTask::run() const {
  TileKernel<Rule, Scores>(*this).run();
}

}  // namespace

void fill_difference_tile_on_target(const Model& model, const Tile& tile, Scratch& scratch,
                                    TileResult& result, TileTrace* trace) {
  const TileTask task{model, tile, scratch, result, trace};
  trace != nullptr ? run_on_differences<true>(model, task) : run_on_differences<false>(model, task);
}

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::align {

HWY_EXPORT(fill_difference_tile_on_target);

void fill_difference_tile(const Model& model, const Tile& tile, Scratch& scratch, TileResult& result,
                          TileTrace* trace) {
  HWY_DYNAMIC_DISPATCH(fill_difference_tile_on_target)(model, tile, scratch, result, trace);
}

}  // namespace rankwise::align
#endif
