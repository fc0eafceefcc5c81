#include "sparse/ldl_panels.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sparse/ldl_panels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dense/line-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::sparse::HWY_NAMESPACE {

using dense::strip_width;
using dense::Tile;
using dense::HWY_NAMESPACE::add_combinations;
using dense::HWY_NAMESPACE::add_products;
using Line = dense::HWY_NAMESPACE::Line<double>;
using Panel = Ldl::Panel;

/// Calls `visit` with the panel's width as a constant.
template <class Visit>
HWY_INLINE auto with_width(const Panel& panel, Visit visit) {
  switch (panel.width) {
    case 1: return visit(std::integral_constant<int, 1>());
    case 2: return visit(std::integral_constant<int, 2>());
    case 3: return visit(std::integral_constant<int, 3>());
    case 4: return visit(std::integral_constant<int, 4>());
    case 5: return visit(std::integral_constant<int, 5>());
    case 6: return visit(std::integral_constant<int, 6>());
    case 7: return visit(std::integral_constant<int, 7>());
    default: return visit(std::integral_constant<int, strip_width>());
  }
}

template <int Width>
HWY_INLINE auto values_from(const Panel& panel, std::int64_t first) {
  return [values = panel.values + first * Width](std::int64_t row) { return values + row * Width; };
}

constexpr std::int64_t ahead = 256;

template <int Width>
HWY_INLINE auto streamed_from(const Panel& panel, std::int64_t first) {
  return [values = values_from<Width>(panel, first)](std::int64_t row) {
    hwy::Prefetch(values(row) + ahead);
    return values(row);
  };
}

template <int Width>
HWY_INLINE Index update(const Panel& source, Index first, const Panel& target, const Index* places,
                        double* lines) {
  const auto values = values_from<Width>(source, 0);
  const Index* rows = source.rows.data();
  Tile weights;
  double pivots[Width];
  for (int k = 0; k < Width; ++k) {
    Line(0).store(weights.at[k]);
    pivots[k] = -1 / values(k)[k];
  }
  Index next = first;
  for (; next < std::ssize(source.rows) && rows[next] < target.first_column + target.width; ++next) {
    for (int k = 0; k < Width; ++k)
      weights.at[k][rows[next] - target.first_column] = values(next)[k] * pivots[k];
  }
  add_combinations<Width>(std::ssize(source.rows) - first, streamed_from<Width>(source, first), weights,
                          [=](std::int64_t row) { return lines + places[rows[first + row]] * strip_width; });
  return next;
}

template <int Width>
HWY_INLINE double factor(const Panel& panel, const double* row_weights, const double* lines) {
  const auto values = values_from<Width>(panel, 0);
  Tile solver{};  // takes a row of the panel to its row of L
  alignas(64) double pivots[strip_width] = {};
  double growth = 0;
  for (int i = 0; i < Width; ++i) {
    double scaled[Width];
    for (int j = 0; j <= i; ++j) {
      scaled[j] = lines[i * strip_width + j];
      for (int k = 0; k < j; ++k) scaled[j] -= scaled[k] * values(j)[k];
      values(i)[j] = j < i ? scaled[j] * values(j)[j] : 1 / scaled[j];
      if (j < i) growth += std::abs(scaled[j] * values(i)[j]) * row_weights[panel.rows[i]];
    }
    pivots[i] = std::abs(scaled[i]);
    for (int k = 0; k <= i; ++k) {
      double sum = k == i ? 1 : 0;
      for (int j = k; j < i; ++j) sum -= scaled[j] * solver.at[k][j];
      solver.at[k][i] = sum * values(i)[i];
    }
    if (!std::isfinite(values(i)[i])) return INFINITY;
  }
  Line most(0);
  for (std::int64_t row = Width; row < std::ssize(panel.rows); ++row) {
    Line sum(0);
    for (int k = 0; k < Width; ++k)
      sum = plus_product(sum, Line(lines[row * strip_width + k]), Line::load(solver.at[k]));
    sum.store(values(row));  // the next rows overwrite what it stores beyond the width
    most = fmax(most, sum * sum * Line(row_weights[panel.rows[row]]));
  }
  (most * Line::load(pivots)).store(pivots);
  return std::accumulate(pivots, pivots + Width, growth);
}

HWY_INLINE auto lines_below(const Panel& panel, double* lines) {
  return [=, rows = panel.rows.data() + panel.width](std::int64_t row) {
    return lines + rows[row] * strip_width;
  };
}

template <int Width>
HWY_INLINE void solve_forward(const Panel& panel, double* lines) {
  const auto values = values_from<Width>(panel, 0);
  double* own = lines + panel.first_column * strip_width;
  Tile negated;
#pragma GCC unroll 8
  for (int i = 0; i < Width; ++i) {
    Line x = Line::load(own + i * strip_width);
#pragma GCC unroll 8
    for (int k = 0; k < i; ++k) x = plus_product(x, Line(values(i)[k]), Line::load(negated.at[k]));
    (Line(0) - x).store(negated.at[i]);
    (x * Line(values(i)[i])).store(own + i * strip_width);
  }
  add_combinations<Width>(std::ssize(panel.rows) - Width, streamed_from<Width>(panel, Width), negated,
                          lines_below(panel, lines));
}

template <int Width>
HWY_INLINE void solve_backward(const Panel& panel, double* lines) {
  const auto values = values_from<Width>(panel, 0);
  double* own = lines + panel.first_column * strip_width;
  Tile sums;
#pragma GCC unroll 8
  for (int i = 0; i < Width; ++i) Line(0).store(sums.at[i]);
  // From the last row up, so that all of L is read in one direction.
  const std::int64_t last = std::ssize(panel.rows) - 1;
  add_products<Width>(
      last + 1 - Width,
      [=](std::int64_t k) {
        hwy::Prefetch(values(last - k) - ahead);
        return values(last - k);
      },
      [=, below = lines_below(panel, lines)](std::int64_t k) { return below(last - Width - k); }, sums);
#pragma GCC unroll 8
  for (int i = Width - 1; i >= 0; --i) {
    Line x = Line::load(own + i * strip_width) - Line::load(sums.at[i]);
#pragma GCC unroll 8
    for (int k = Width - 1; k > i; --k)
      x = minus_product(x, Line(values(k)[i]), Line::load(own + k * strip_width));
    x.store(own + i * strip_width);
  }
}

Index update_panel(const Panel& source, Index first, const Panel& target, const Index* places,
                   double* lines) {
  return with_width(source, [&](auto width) { return update<width>(source, first, target, places, lines); });
}

double factor_panel(const Panel& panel, const double* row_weights, const double* lines) {
  return with_width(panel, [&](auto width) { return factor<width>(panel, row_weights, lines); });
}

void solve_panels(std::span<const Panel> panels, double* lines) {
  for (const Panel& panel : panels)
    with_width(panel, [&](auto width) { solve_forward<width>(panel, lines); });
  for (auto panel = panels.rbegin(); panel != panels.rend(); ++panel)
    with_width(*panel, [&](auto width) { solve_backward<width>(*panel, lines); });
}

}  // namespace rankwise::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::sparse {

HWY_EXPORT(update_panel);
HWY_EXPORT(factor_panel);
HWY_EXPORT(solve_panels);

Index update_panel(const Ldl::Panel& source, Index first, const Ldl::Panel& target, const Index* places,
                   double* lines) {
  return HWY_DYNAMIC_DISPATCH(update_panel)(source, first, target, places, lines);
}

double factor_panel(const Ldl::Panel& panel, const double* row_weights, const double* lines) {
  return HWY_DYNAMIC_DISPATCH(factor_panel)(panel, row_weights, lines);
}

void solve_panels(std::span<const Ldl::Panel> panels, double* lines) {
  HWY_DYNAMIC_DISPATCH(solve_panels)(panels, lines);
}

}  // namespace rankwise::sparse
#endif
