#include "io/table/vector_checks.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/table/vector_checks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rankwise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::size_t find_non_finite(std::span<const double> values) {
  const hn::ScalableTag<double> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const auto zero_if_finite = [&](std::size_t index)
                                  HWY_ATTR { return hn::Mul(hn::LoadU(tag, &values[index]), hn::Zero(tag)); };
  std::size_t index = 0;
  for (; index + 4 * lanes <= values.size(); index += 4 * lanes) {
    const auto sum = hn::Add(hn::Add(zero_if_finite(index), zero_if_finite(index + lanes)),
                             hn::Add(zero_if_finite(index + 2 * lanes), zero_if_finite(index + 3 * lanes)));
    if (!hn::AllTrue(tag, hn::Eq(sum, sum))) break;
  }
  while (index < values.size() && std::isfinite(values[index])) ++index;
  return index;
}

}  // namespace rankwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise {

HWY_EXPORT(find_non_finite);

std::size_t find_non_finite(std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(find_non_finite)(values);
}

}  // namespace rankwise
#endif
