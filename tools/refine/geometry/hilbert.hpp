#pragma once

#include <cstdint>

#include "io/buffer.hpp"
#include "refine/geometry/point.hpp"

namespace rankwise::refine {

/// The points' indices along a Hilbert curve, which is finer where they crowd. The order in which they are
/// given does not matter.
Buffer<std::uint32_t> hilbert_order(std::span<const Point> points);

}  // namespace rankwise::refine
