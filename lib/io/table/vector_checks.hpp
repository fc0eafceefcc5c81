#pragma once

#include <span>

namespace rankwise {

bool has_nan(std::span<const double> values);

}  // namespace rankwise
