#include "dense/strip.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dense/strip.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dense/line-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::dense::HWY_NAMESPACE {

template <class T>
HWY_INLINE auto rows_at(T* first, StripRows rows) {
  return [=](std::int64_t row) { return first + row * rows.stride; };
}

/// Of the two strips, the one that comes from memory.
HWY_INLINE auto streamed_rows_at(const double* first, StripRows rows) {
  constexpr std::int64_t ahead = 48 * strip_width;
  return [=](std::int64_t row) {
    hwy::Prefetch(first + row * rows.stride + ahead);
    return first + row * rows.stride;
  };
}

void add_strip_products(StripRows rows, const double* left, const double* right, Tile& sums) {
  add_products<strip_width>(rows.count, streamed_rows_at(left, rows), rows_at(right, rows), sums);
}

void add_strip_combinations(StripRows rows, const double* from, const Tile& weights, double* to) {
  add_combinations<strip_width>(rows.count, streamed_rows_at(from, rows), weights, rows_at(to, rows));
}

}  // namespace rankwise::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::dense {

HWY_EXPORT(add_strip_products);
HWY_EXPORT(add_strip_combinations);

void add_strip_products(StripRows rows, const double* left, const double* right, Tile& sums) {
  HWY_DYNAMIC_DISPATCH(add_strip_products)(rows, left, right, sums);
}

void add_strip_combinations(StripRows rows, const double* from, const Tile& weights, double* to) {
  HWY_DYNAMIC_DISPATCH(add_strip_combinations)(rows, from, weights, to);
}

}  // namespace rankwise::dense
#endif
