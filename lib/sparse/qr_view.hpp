#pragma once

#include "sparse/qr_plan.hpp"

namespace rankwise::sparse {

/// A plan as plain pointers, which may as well point into a device's memory.
struct QrView {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t front_count;
  int sides;
  const std::int64_t* starts;
  const Index* indices;
  const std::int64_t* column_starts;
  const Index* column_entries;
  const Index* entry_rows;
  const Index* order;
  const Front* fronts;
  const FrontColumn* front_columns;
  const Index* rows_in_parent;
  const Placement* entries;
  const Placement* own_rows;
};

/// `place` gives the address of each of the plan's vectors.
template <class Place>
QrView view_of(const QrPlan& plan, Place place) {
  return {plan.pattern.rows(),          plan.pattern.columns,
          std::ssize(plan.fronts),      plan.sides,
          place(plan.pattern.starts),   place(plan.pattern.indices),
          place(plan.by_column.starts), place(plan.by_column.indices),
          place(plan.entry_rows),       place(plan.order),
          place(plan.fronts),           place(plan.columns),
          place(plan.rows_in_parent),   place(plan.entries),
          place(plan.own_rows)};
}

inline QrView view_of(const QrPlan& plan) {
  return view_of(plan, [](const auto& vector) { return vector.data(); });
}

/// The numbers of one system, each an `Array` of the scalar type. A vector of several `sides` holds one after
/// another.
template <class Array>
struct QrArrays {
  Array values;     ///< in the pattern's order; overwritten
  Array sides;      ///< overwritten
  Array solutions;  ///< in the matrix's order of columns
  Array unknowns;   ///< in R's order, with one more side for the estimate of the condition
  Array column_scales;
  Array front;
  Array reflectors;  ///< the diagonal of R and a scale, for each column of the front
  Array stack;
  Array r;

  template <class Convert>
  constexpr auto map(Convert convert) {
    return QrArrays<decltype(convert(r))>{convert(values),     convert(sides),         convert(solutions),
                                          convert(unknowns),   convert(column_scales), convert(front),
                                          convert(reflectors), convert(stack),         convert(r)};
  }
};

/// Whether what `QrSystem::finish` returns means that rounding errors may be as large as the solution.
inline bool means_singular(double estimate) { return !(estimate < 1e29); }

/// Whether it means that half the digits may be lost. A square system is then worth `balancing_sweeps`.
inline bool means_doubtful(double estimate) { return !(estimate < 1e16); }

constexpr int balancing_sweeps = 200;

inline std::int64_t total_of(QrArrays<std::int64_t> lengths) {
  std::int64_t total = 0;
  lengths.map([&](std::int64_t length) { return total += length; });
  return total;
}

/// The length of each array.
inline QrArrays<std::int64_t> lengths_of(const QrPlan& plan) {
  const std::int64_t columns = plan.pattern.columns;
  return {plan.pattern.entries(),
          plan.sides * plan.pattern.rows(),
          plan.sides * columns,
          (plan.sides + 1) * columns,
          columns,
          plan.front_size,
          2 * columns,
          plan.stack_size,
          plan.r_size};
}

}  // namespace rankwise::sparse
