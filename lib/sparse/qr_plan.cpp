#include "sparse/qr_plan.hpp"

#include <algorithm>
#include <utility>

namespace rankwise::sparse {
namespace {

constexpr Index none = -1;

class Planner {
 public:
  Planner(QrPlan& plan, const Supernodes& supernodes)
      : plan_(plan),
        supernodes_(supernodes),
        places_(inverse_permutation(plan.order)),
        in_front_(places_.size()) {
    const Pattern& pattern = plan.pattern;
    rows_by_start_ = group_items(pattern.columns + 1, pattern.rows(), [&](Index row) {
      std::int64_t start = pattern.columns;
      for (const Index column : pattern.row(row)) start = std::min<std::int64_t>(start, places_[column]);
      return start;
    });
    for (Index supernode = 0; supernode < supernodes.count(); ++supernode)
      front_of_.insert(front_of_.end(), supernodes.width(supernode), supernode);
    plan.fronts.assign(supernodes.count(), {0, 0, 0, none, none, 0, 0, {}, {}, 0, 0});
  }

  void plan_front(Index index) {
    Front& front = plan_.fronts[index];
    const std::span<const Index> columns = supernodes_.rows.row(index);
    front.columns = static_cast<Index>(columns.size());
    front.pivots = supernodes_.width(index);
    front.first_column = std::ssize(plan_.columns);
    for (Index j = 0; j < front.columns; ++j) {
      in_front_[columns[j]] = j;
      plan_.columns.push_back({columns[j], 0, 0, none});
    }
    build_staircase(front);
    place_own_rows(front);
    find_reflectors(front);
    if (plan_.is_singular) return;
    reserve_room(front);
    if (front.pivots < front.columns)
      front.elder_sibling = std::exchange(plan_.fronts[front_of_[columns[front.pivots]]].last_child, index);
  }

 private:
  std::span<FrontColumn> columns_of(const Front& front) {
    return std::span(plan_.columns).subspan(front.first_column, front.columns);
  }

  /// Calls `visit` with the place in `rows_in_parent` of each row that the children leave, and its first
  /// column here.
  template <class Visit>
  void for_each_leftover(const Front& front, Visit visit) {
    for (Index index = front.last_child; index != none; index = plan_.fronts[index].elder_sibling) {
      const Front& child = plan_.fronts[index];
      Index height = child.pivots;
      for (FrontColumn& column : columns_of(child).subspan(child.pivots)) {
        column.in_parent = in_front_[column.column];
        if (column.height > height) visit(child.first_leftover + height++ - child.pivots, column.in_parent);
      }
    }
  }

  /// Leaves each `stair` just below the children's rows, for `place_own_rows` to go on from.
  void build_staircase(Front& front) {
    const std::span<FrontColumn> columns = columns_of(front);
    for (Index j = 0; j < front.pivots; ++j)
      columns[j].stair = static_cast<Index>(rows_by_start_.row(columns[j].column).size());
    for_each_leftover(front, [&](std::int64_t, Index start) { ++columns[start].stair; });
    for (FrontColumn& column : columns) front.rows += std::exchange(column.stair, front.rows);
    for_each_leftover(front, [&](std::int64_t leftover, Index start) {
      plan_.rows_in_parent[leftover] = columns[start].stair++;
    });
  }

  void place_own_rows(Front& front) {
    const Pattern& pattern = plan_.pattern;
    front.entries.begin = std::ssize(plan_.entries);
    front.own_rows.begin = std::ssize(plan_.own_rows);
    for (FrontColumn& column : columns_of(front).first(front.pivots)) {
      for (const Index row : rows_by_start_.row(column.column)) {
        for (auto at = static_cast<Index>(pattern.starts[row]); at < pattern.starts[row + 1]; ++at)
          plan_.entries.push_back({at, column.stair, in_front_[places_[pattern.indices[at]]]});
        plan_.own_rows.push_back({row, column.stair++, front.columns});
      }
    }
    front.entries.end = std::ssize(plan_.entries);
    front.own_rows.end = std::ssize(plan_.own_rows);
  }

  void find_reflectors(const Front& front) {
    Index height = 0;
    Index later = front.columns + plan_.sides;
    for (FrontColumn& column : columns_of(front)) {
      plan_.flops += 4.0 * (column.stair - height) * later--;
      column.height = height += column.stair > height ? 1 : 0;
    }
    plan_.is_singular = columns_of(front)[front.pivots - 1].height < front.pivots;
  }

  void reserve_room(Front& front) {
    const Index leftovers = columns_of(front).back().height - front.pivots;
    front.first_leftover = std::ssize(plan_.rows_in_parent);
    plan_.rows_in_parent.resize(front.first_leftover + leftovers);

    for (Index child = front.last_child; child != none; child = plan_.fronts[child].elder_sibling)
      stack_top_ = plan_.fronts[child].on_stack;
    front.on_stack = stack_top_;
    front.in_r = r_top_;
    const FrontOutput output = plan_.output_of(front);
    stack_top_ += output.to_stack;
    r_top_ += output.to_r;
    plan_.r_entries += output.to_r;
    plan_.front_size = std::max(plan_.front_size, std::int64_t{front.rows} * (front.columns + plan_.sides));
    plan_.stack_size = std::max(plan_.stack_size, stack_top_);
    plan_.r_size = std::max(plan_.r_size, r_top_);
    if (front.pivots == front.columns) r_top_ = 0;
  }

  QrPlan& plan_;
  const Supernodes& supernodes_;
  std::vector<Index> places_;    ///< of the matrix's columns in R
  std::vector<Index> in_front_;  ///< where each column of R is in the front at hand
  std::vector<Index> front_of_;
  Pattern rows_by_start_;
  std::int64_t stack_top_ = 0;
  std::int64_t r_top_ = 0;
};

}  // namespace

QrPlan::QrPlan(const Pattern& matrix, const Supernodes& supernodes, int right_sides)
    : pattern(matrix),
      sides(right_sides),
      by_column(
          group_items(matrix.columns, matrix.entries(), [&](Index entry) { return matrix.indices[entry]; })),
      entry_rows(matrix.entries()),
      order(supernodes.order) {
  for (Index row = 0; row < matrix.rows(); ++row)
    std::fill_n(entry_rows.begin() + matrix.starts[row], matrix.row(row).size(), row);
  Planner planner(*this, supernodes);
  for (Index front = 0; front < supernodes.count() && !is_singular; ++front) planner.plan_front(front);
}

FrontOutput QrPlan::output_of(const Front& front) const {
  const auto own = std::span(columns).subspan(front.first_column, front.columns);
  FrontOutput output{0, std::int64_t{own.back().height - front.pivots} * sides};
  for (const FrontColumn& column : own) {
    output.to_r += std::min(column.height, front.pivots);
    output.to_stack += std::max(column.height - front.pivots, 0);
  }
  return output;
}

}  // namespace rankwise::sparse
