#pragma once

#include <span>

namespace rankwise {

/// The index of the first infinity or NaN, or else the size.
std::size_t find_non_finite(std::span<const double> values);

}  // namespace rankwise
