// Each distribution takes a fixed number of draws for a value, so any part of the stream can be made alone.
// They use only operations that IEEE 754 rounds correctly, and so give the same bits on every processor,
// which the system's logarithm and sine do not.
#pragma once

#include <span>

#include "random/engines.hpp"

namespace rankwise::random {

/// The lengths that these functions take are multiples of this.
constexpr std::size_t padding = 8;

void to_uniform(std::span<const std::uint64_t> draws, UniformScale scale, double* values);

/// Replaces uniform numbers with standard normal ones, taking any below `least` as that.
void to_normal(std::span<double> values, double least);

/// Replaces pairs of uniform numbers with points in the unit disc: the squared radius, and the angle in
/// turns.
void to_disc(std::span<double> x, std::span<double> y);

}  // namespace rankwise::random
