#include "io/table/vector_checks.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/table/vector_checks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rankwise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

bool has_nan(std::span<const double> values) {
  const hn::ScalableTag<double> tag;
  const std::size_t lanes = hn::Lanes(tag);
  auto all_equal = hn::FirstN(tag, lanes);
  for (; values.size() >= 2 * lanes; values = values.subspan(2 * lanes)) {
    const auto first = hn::LoadU(tag, values.data());
    const auto second = hn::LoadU(tag, values.data() + lanes);
    all_equal = hn::And(all_equal, hn::And(hn::Eq(first, first), hn::Eq(second, second)));
  }
  return !hn::AllTrue(tag, all_equal) || std::ranges::any_of(values, [](double x) { return std::isnan(x); });
}

}  // namespace rankwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise {

HWY_EXPORT(has_nan);

bool has_nan(std::span<const double> values) { return HWY_DYNAMIC_DISPATCH(has_nan)(values); }

}  // namespace rankwise
#endif
