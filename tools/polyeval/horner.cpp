#include "polyeval/horner.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "polyeval/horner.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rankwise::polyeval::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
using Vector = hn::Vec<decltype(tag)>;
constexpr std::size_t lanes = hn::MaxLanes(tag);

/// Enough independent sums to hide the latency of a product and an addition.
constexpr std::size_t chains = 8;
constexpr std::size_t group = chains * lanes;

/// Runs `steps` of sum = sum * factor(chain) + term(step, chain) on `group` values, from the last step down.
template <class Factor, class Term>
HWY_INLINE void run_chains(double* sums, std::size_t steps, Factor factor, Term term) {
  Vector running[chains];
#pragma GCC unroll 8
  for (std::size_t chain = 0; chain < chains; ++chain) running[chain] = hn::LoadU(tag, sums + chain * lanes);
  for (std::size_t step = steps; step-- > 0;) {
#pragma GCC unroll 8
    for (std::size_t chain = 0; chain < chains; ++chain) {
      running[chain] = hn::Add(hn::Mul(running[chain], factor(chain)), term(step, chain));
    }
  }
#pragma GCC unroll 8
  for (std::size_t chain = 0; chain < chains; ++chain) hn::StoreU(running[chain], tag, sums + chain * lanes);
}

void horner_at_points(std::span<const double> coefficients, std::span<const double> points,
                      std::span<double> values) {
  for (std::size_t first = 0; first < points.size(); first += group) {
    const std::size_t count = std::min(group, points.size() - first);
    HWY_ALIGN double x[group] = {};
    HWY_ALIGN double sums[group] = {};
    std::copy_n(&points[first], count, x);
    run_chains(
        sums, coefficients.size(),
        [&](std::size_t chain) HWY_ATTR { return hn::Load(tag, x + chain * lanes); },
        [&](std::size_t step, std::size_t) HWY_ATTR { return hn::Set(tag, coefficients[step]); });
    std::copy_n(sums, count, &values[first]);
  }
}

double horner_in_lanes(std::span<const double> coefficients, std::span<const double, 7> squares) {
  const std::size_t steps = coefficients.size() / horner_lanes;
  HWY_ALIGN double sums[horner_lanes] = {};
  std::ranges::copy(coefficients.subspan(steps * horner_lanes), sums);
  const Vector factor = hn::Set(tag, squares.back());
  for (std::size_t first = 0; first < horner_lanes; first += group) {
    run_chains(
        sums + first, steps, [&](std::size_t) HWY_ATTR { return factor; },
        [&](std::size_t step, std::size_t chain)
            HWY_ATTR { return hn::LoadU(tag, &coefficients[step * horner_lanes + first + chain * lanes]); });
  }
  for (int level = 5; level >= 0; --level) {
    for (int lane = 0; lane < 1 << level; ++lane) sums[lane] += sums[lane + (1 << level)] * squares[level];
  }
  return sums[0];
}

}  // namespace rankwise::polyeval::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::polyeval {

HWY_EXPORT(horner_at_points);
HWY_EXPORT(horner_in_lanes);

void horner_at_points(std::span<const double> coefficients, std::span<const double> points,
                      std::span<double> values) {
  HWY_DYNAMIC_DISPATCH(horner_at_points)(coefficients, points, values);
}

double horner_in_lanes(std::span<const double> coefficients, std::span<const double, 7> squares) {
  return HWY_DYNAMIC_DISPATCH(horner_in_lanes)(coefficients, squares);
}

}  // namespace rankwise::polyeval
#endif
