#include "sparse/product.hpp"

#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sparse/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dense/line-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::sparse::HWY_NAMESPACE {

using dense::line_width;
using dense::HWY_NAMESPACE::Line;

/// Sets row `target(i)` of y to `start` of that row plus row i of A x.
template <class T, class Target, class Start>
HWY_INLINE void for_rows(const Product<T>& product, Range rows, Target target, Start start) {
  const std::int64_t* starts = product.pattern.starts.data();
  const Index* indices = product.pattern.indices.data();
  const T* values = product.values;
  const T* x = product.x;
  T* y = product.y;
  const auto plus_entry = [=](Line<T> sum, std::int64_t at) {
    return plus_product(sum, Line<T>(values[at]), Line<T>::load(x + indices[at] * line_width<T>));
  };
  std::int64_t at = starts[rows.begin];
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const std::int64_t offset = target(row) * line_width<T>;
    const std::int64_t end = starts[row + 1];
    Line<T> sum = start(y + offset, offset);
    Line<T> other(0);
    for (; at + 4 <= end; at += 4) {
      sum = plus_entry(plus_entry(sum, at), at + 2);
      other = plus_entry(plus_entry(other, at + 1), at + 3);
    }
    for (; at < end; ++at) sum = plus_entry(sum, at);
    (sum + other).store(y + offset);
  }
}

void multiply(const Product<double>& product) {
  for_rows(product, {0, product.pattern.rows()}, std::identity(),
           [](const double*, std::int64_t) { return Line<double>(0); });
}

template <class T>
HWY_INLINE void add_rows_of(const Product<T>& product, const Index* targets) {
  for_rows(
      product, {0, product.pattern.rows()}, [=](std::int64_t row) { return targets[row]; },
      [](const T* y, std::int64_t) { return Line<T>::load(y); });
}

template <class T>
HWY_INLINE void recur_on(const Product<T>& product, Range rows, const T* source, const T* weights) {
  const auto scales = Line<T>::load(weights);
  for_rows(product, rows, std::identity(), [&](const T* y, std::int64_t offset) {
    return scales * Line<T>::load(source + offset) - Line<T>::load(y);
  });
}

// Highway exports no templates.
void add_doubles(const Product<double>& product, const Index* targets) { add_rows_of(product, targets); }
void add_floats(const Product<float>& product, const Index* targets) { add_rows_of(product, targets); }
void recur_doubles(const Product<double>& product, Range rows, const double* source, const double* weights) {
  recur_on(product, rows, source, weights);
}
void recur_floats(const Product<float>& product, Range rows, const float* source, const float* weights) {
  recur_on(product, rows, source, weights);
}

}  // namespace rankwise::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::sparse {

HWY_EXPORT(multiply);
HWY_EXPORT(add_doubles);
HWY_EXPORT(add_floats);
HWY_EXPORT(recur_doubles);
HWY_EXPORT(recur_floats);

void multiply(const Product<double>& product) { HWY_DYNAMIC_DISPATCH(multiply)(product); }
void add_to_rows(const Product<double>& product, const Index* targets) {
  HWY_DYNAMIC_DISPATCH(add_doubles)(product, targets);
}
void add_to_rows(const Product<float>& product, const Index* targets) {
  HWY_DYNAMIC_DISPATCH(add_floats)(product, targets);
}
void recur(const Product<double>& product, Range rows, const double* source, const double* weights) {
  HWY_DYNAMIC_DISPATCH(recur_doubles)(product, rows, source, weights);
}
void recur(const Product<float>& product, Range rows, const float* source, const float* weights) {
  HWY_DYNAMIC_DISPATCH(recur_floats)(product, rows, source, weights);
}

}  // namespace rankwise::sparse
#endif
