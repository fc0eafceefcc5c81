// A cache line of numbers as one value, whatever the width of the target's vectors, and the two loops that
// all products with rows of such lines come down to. Like every -inl.hpp file, this is compiled once for each
// target.
#if defined(RANKWISE_DENSE_LINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RANKWISE_DENSE_LINE_INL
#undef RANKWISE_DENSE_LINE_INL
#else
#define RANKWISE_DENSE_LINE_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "dense/strip.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::dense::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
struct Line {
  using Tag = hn::ScalableTag<T>;
  static constexpr std::int64_t lanes = hn::MaxLanes(Tag());
  static constexpr std::int64_t parts = line_width<T> / lanes;

  /// The line whose parts are `part_at(0)`, `part_at(1)` and so on.
  template <class PartAt>
  static HWY_INLINE Line of(PartAt part_at) {
    Line line;
#pragma GCC unroll 4
    for (std::int64_t index = 0; index < parts; ++index) line.part[index] = part_at(index);
    return line;
  }

  static HWY_INLINE Line load(const T* from) {
    return of([&](std::int64_t i) { return hn::LoadU(Tag(), from + i * lanes); });
  }

  HWY_INLINE void store(T* to) const {
#pragma GCC unroll 4
    for (std::int64_t index = 0; index < parts; ++index) hn::StoreU(part[index], Tag(), to + index * lanes);
  }

  Line() = default;
  HWY_INLINE explicit Line(T value) : Line(of([&](std::int64_t) { return hn::Set(Tag(), value); })) {}

  hn::Vec<Tag> part[parts];
};

#define RANKWISE_BY_PART(expression) Line<T>::of([&](std::int64_t i) { return expression; })

template <class T>
HWY_INLINE Line<T> operator+(Line<T> a, Line<T> b) {
  return RANKWISE_BY_PART(hn::Add(a.part[i], b.part[i]));
}
template <class T>
HWY_INLINE Line<T> operator-(Line<T> a, Line<T> b) {
  return RANKWISE_BY_PART(hn::Sub(a.part[i], b.part[i]));
}
template <class T>
HWY_INLINE Line<T> operator*(Line<T> a, Line<T> b) {
  return RANKWISE_BY_PART(hn::Mul(a.part[i], b.part[i]));
}
template <class T>
HWY_INLINE Line<T> operator/(Line<T> a, Line<T> b) {
  return RANKWISE_BY_PART(hn::Div(a.part[i], b.part[i]));
}
template <class T>
HWY_INLINE Line<T> sqrt(Line<T> a) {
  return RANKWISE_BY_PART(hn::Sqrt(a.part[i]));
}
template <class T>
HWY_INLINE Line<T> fabs(Line<T> a) {
  return RANKWISE_BY_PART(hn::Abs(a.part[i]));
}
template <class T>
HWY_INLINE Line<T> fmax(Line<T> a, Line<T> b) {
  return RANKWISE_BY_PART(hn::Max(a.part[i], b.part[i]));
}

/// sum + a b
template <class T>
HWY_INLINE Line<T> plus_product(Line<T> sum, Line<T> a, Line<T> b) {
  return RANKWISE_BY_PART(hn::MulAdd(a.part[i], b.part[i], sum.part[i]));
}

/// sum - a b
template <class T>
HWY_INLINE Line<T> minus_product(Line<T> sum, Line<T> a, Line<T> b) {
  return RANKWISE_BY_PART(hn::NegMulAdd(a.part[i], b.part[i], sum.part[i]));
}

/// value > bound ? yes : no
template <class T>
HWY_INLINE Line<T> if_above(Line<T> value, double bound, Line<T> yes, Line<T> no) {
  return RANKWISE_BY_PART(
      hn::IfThenElse(hn::Gt(value.part[i], Line<T>(bound).part[i]), yes.part[i], no.part[i]));
}

#undef RANKWISE_BY_PART

// The two loops take a line one vector at a time, so that eight lines' worth stays in registers.

/// Adds to the line `to(r)` the lines of `weights`, each times one of the `Width` numbers at `from(r)`.
template <int Width, class From, class To>
HWY_INLINE void add_combinations(std::int64_t rows, From from, const Tile& weights, To to) {
  constexpr hn::ScalableTag<double> tag;
  for (std::int64_t lane = 0; lane < strip_width; lane += Line<double>::lanes) {
    hn::Vec<decltype(tag)> held[Width];
#pragma GCC unroll 8
    for (int k = 0; k < Width; ++k) held[k] = hn::Load(tag, &weights.at[k][lane]);
    for (std::int64_t row = 0; row < rows; ++row) {
      const double* factors = from(row);
      double* target = to(row) + lane;
      auto sum = hn::Load(tag, target);
#pragma GCC unroll 8
      for (int k = 0; k < Width; ++k) sum = hn::MulAdd(hn::Set(tag, factors[k]), held[k], sum);
      hn::Store(sum, tag, target);
    }
  }
}

/// Adds to line k of `sums` each line `right(r)`, times number k of the `Width` at `left(r)`.
template <int Width, class Left, class Right>
HWY_INLINE void add_products(std::int64_t rows, Left left, Right right, Tile& sums) {
  constexpr hn::ScalableTag<double> tag;
  for (std::int64_t lane = 0; lane < strip_width; lane += Line<double>::lanes) {
    hn::Vec<decltype(tag)> held[Width];
#pragma GCC unroll 8
    for (int k = 0; k < Width; ++k) held[k] = hn::Zero(tag);
    for (std::int64_t row = 0; row < rows; ++row) {
      const double* factors = left(row);
      const auto values = hn::Load(tag, right(row) + lane);
#pragma GCC unroll 8
      for (int k = 0; k < Width; ++k) held[k] = hn::MulAdd(hn::Set(tag, factors[k]), values, held[k]);
    }
#pragma GCC unroll 8
    for (int k = 0; k < Width; ++k)
      hn::Store(hn::Add(held[k], hn::Load(tag, &sums.at[k][lane])), tag, &sums.at[k][lane]);
  }
}

}  // namespace rankwise::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
