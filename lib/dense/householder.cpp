#include "dense/householder.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dense/householder.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rankwise::dense::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
using Vector = hn::Vec<decltype(tag)>;
constexpr std::int64_t lanes = hn::MaxLanes(tag);

/// How many columns' products with a panel fit the registers.
constexpr int tile_width = HWY_ARCH_X86 && lanes < 8 ? 2 : 4;

/// Calls `visit` with each constant from 0 up to `Count`, so that arrays of vectors stay in registers.
template <int Count, class Visit>
HWY_INLINE void unrolled(Visit visit) {
#pragma GCC unroll 4
  for (int index = 0; index < Count; ++index) visit(index);
}

/// One pass over a panel: takes `weights` times column `Done - 1` from the later ones, and finds the products
/// of column `Done` with all four.
template <int Done>
HWY_INLINE void sweep_panel(const Slab& panel, const double* weights, double* products) {
  double* const body = panel.body;
  const std::int64_t stride = panel.body_stride;
  Vector factors[panel_width];
  Vector sums[2][panel_width];
  unrolled<panel_width>([&](int j) HWY_ATTR {
    factors[j] = hn::Set(tag, weights[j]);
    sums[0][j] = sums[1][j] = hn::Zero(tag);
  });
  for (std::int64_t row = 0, rows = panel.rows; row < rows; row += 2 * lanes) {
    unrolled<2>([&](int half) HWY_ATTR {
      double* const line = body + row + half * lanes;
      Vector x[panel_width];
      unrolled<panel_width>([&](int j) HWY_ATTR { x[j] = hn::Load(tag, line + j * stride); });
      if constexpr (Done > 0) {
        unrolled<panel_width - Done>([&](int later) HWY_ATTR {
          const int j = Done + later;
          x[j] = hn::NegMulAdd(factors[j], x[Done - 1], x[j]);
          hn::Store(x[j], tag, line + j * stride);
        });
      }
      unrolled<panel_width>([&](int j)
                                HWY_ATTR { sums[half][j] = hn::MulAdd(x[Done], x[j], sums[half][j]); });
    });
  }
  unrolled<panel_width>([&](int j) HWY_ATTR {
    products[j] = hn::GetLane(hn::SumOfLanes(tag, hn::Add(sums[0][j], sums[1][j])));
  });
}

/// Makes reflector `K`, and leaves in `weights` what it takes from the panel's later columns.
template <int K>
HWY_INLINE void add_reflector(const Slab& panel, Reflectors& reflectors, double* weights) {
  double products[panel_width];
  sweep_panel<K>(panel, weights, products);
  std::fill_n(weights, panel_width, 0);
  if (products[K] < 0x1p-900) return;

  double* const row = panel.head + K * panel.head_stride;
  const double diagonal = -std::copysign(std::sqrt(row[K] * row[K] + products[K]), row[K]);
  const double head = reflectors.heads[K] = row[K] - diagonal;
  const double factor = reflectors.t[K][K] = -1 / (diagonal * head);
  row[K] = diagonal;
  for (int j = K + 1; j < panel_width; ++j) {
    weights[j] = factor * (head * row[j] + products[j]);
    row[j] -= head * weights[j];
  }
  for (int i = 0; i < K; ++i) {
    double sum = 0;
    for (int j = i; j < K; ++j) sum += reflectors.t[i][j] * products[j];
    reflectors.t[i][K] = -factor * sum;
  }
}

void factor_panel(const Slab& panel, Reflectors& reflectors) {
  reflectors = {};
  double weights[panel_width] = {};
  add_reflector<0>(panel, reflectors, weights);
  add_reflector<1>(panel, reflectors, weights);
  add_reflector<2>(panel, reflectors, weights);
  add_reflector<3>(panel, reflectors, weights);
}

/// A vector for each reflector and each column of a tile.
struct Tile {
  Vector at[panel_width][tile_width];

  template <class Visit>
  HWY_INLINE void for_each(Visit visit) {
    unrolled<tile_width>(
        [&](int j) HWY_ATTR { unrolled<panel_width>([&](int k) HWY_ATTR { visit(k, j, at[k][j]); }); });
  }
};

/// Turns the lanes' sums into how much of each reflector to take from each column, and takes that from the
/// head.
template <bool InReverse>
HWY_INLINE void weigh(const Reflectors& reflectors, double* head, std::int64_t stride, Tile& tile) {
  unrolled<tile_width>([&](int j) HWY_ATTR {
    Vector products[panel_width];
    unrolled<panel_width>([&](int k) HWY_ATTR {
      products[k] = hn::MulAdd(hn::Set(tag, reflectors.heads[k]), hn::Set(tag, head[k * stride + j]),
                               hn::SumOfLanes(tag, tile.at[k][j]));
    });
    unrolled<panel_width>([&](int k) HWY_ATTR {
      Vector& weight = tile.at[k][j] = hn::Mul(hn::Set(tag, reflectors.t[k][k]), products[k]);
      unrolled<panel_width>([&](int i) HWY_ATTR {
        if (InReverse ? i <= k : i >= k) return;
        weight = hn::MulAdd(hn::Set(tag, InReverse ? reflectors.t[k][i] : reflectors.t[i][k]), products[i],
                            weight);
      });
      head[k * stride + j] -= reflectors.heads[k] * hn::GetLane(weight);
    });
  });
}

template <bool InReverse>
HWY_INLINE void reflect_tile(const Reflectors& reflectors, const double* vectors, const Slab& slab,
                             int first) {
  const std::int64_t stride = slab.body_stride;
  const std::int64_t rows = slab.rows;
  double* const body = slab.body + first * stride;
  Tile tile;
  tile.for_each([](int, int, Vector& sum) HWY_ATTR { sum = hn::Zero(tag); });
  Vector v[panel_width];
  Vector x[tile_width];
  const auto load = [&](std::int64_t row) HWY_ATTR {
    unrolled<panel_width>([&](int k) HWY_ATTR { v[k] = hn::Load(tag, vectors + k * stride + row); });
    unrolled<tile_width>([&](int j) HWY_ATTR { x[j] = hn::Load(tag, body + j * stride + row); });
  };
  for (std::int64_t row = 0; row < rows; row += lanes) {
    load(row);
    tile.for_each([&](int k, int j, Vector& sum) HWY_ATTR { sum = hn::MulAdd(v[k], x[j], sum); });
  }
  weigh<InReverse>(reflectors, slab.head + first, slab.head_stride, tile);
  for (std::int64_t row = 0; row < rows; row += lanes) {
    load(row);
    tile.for_each([&](int k, int j, Vector& weight) HWY_ATTR { x[j] = hn::NegMulAdd(v[k], weight, x[j]); });
    unrolled<tile_width>([&](int j) HWY_ATTR { hn::Store(x[j], tag, body + j * stride + row); });
  }
}

[[gnu::flatten]] void reflect(const Reflectors& reflectors, const double* vectors, const Slab& slab,
                              bool in_reverse) {
  for (int first = 0; first < panel_width; first += tile_width) {
    in_reverse ? reflect_tile<true>(reflectors, vectors, slab, first)
               : reflect_tile<false>(reflectors, vectors, slab, first);
  }
}

double copy_column(const double* from, std::int64_t count, double* to) {
  Vector largest[2] = {hn::Zero(tag), hn::Zero(tag)};
  std::int64_t row = 0;
  for (; row + 2 * lanes <= count; row += 2 * lanes) {
    unrolled<2>([&](int half) HWY_ATTR {
      hwy::Prefetch(from + count + row + half * lanes);  // for the next block
      const Vector values = hn::LoadU(tag, from + row + half * lanes);
      hn::StoreU(values, tag, to + row + half * lanes);
      largest[half] = hn::Max(largest[half], hn::Abs(values));
    });
  }
  double result = hn::GetLane(hn::MaxOfLanes(tag, hn::Max(largest[0], largest[1])));
  for (; row < count; ++row) result = std::max(result, std::abs(to[row] = from[row]));
  return result;
}

std::int64_t best_block_rows() { return lanes < 8 ? 384 : 512; }

}  // namespace rankwise::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::dense {

HWY_EXPORT(factor_panel);
HWY_EXPORT(reflect);
HWY_EXPORT(copy_column);
HWY_EXPORT(best_block_rows);

void factor_panel(const Slab& panel, Reflectors& reflectors) {
  HWY_DYNAMIC_DISPATCH(factor_panel)(panel, reflectors);
}

void reflect(const Reflectors& reflectors, const double* vectors, const Slab& slab, bool in_reverse) {
  HWY_DYNAMIC_DISPATCH(reflect)(reflectors, vectors, slab, in_reverse);
}

double copy_column(const double* from, std::int64_t count, double* to) {
  return HWY_DYNAMIC_DISPATCH(copy_column)(from, count, to);
}

std::int64_t best_block_rows() { return HWY_DYNAMIC_DISPATCH(best_block_rows)(); }

}  // namespace rankwise::dense
#endif
