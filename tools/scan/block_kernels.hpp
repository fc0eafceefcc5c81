// The vector loops of block_sum.hpp. Vector lanes hold different blocks, so their width changes no result.
#pragma once

#include <cstddef>
#include <span>

namespace rankwise::scan {

/// Changing it changes the last digits of results. Not a power of two, which would crowd one set of the
/// cache.
constexpr std::size_t block_rows = 208;

/// For each block of `values`, its serial running sums into `locals`, and their largest magnitude into
/// `peaks`.
void sum_within_blocks(std::span<const double> values, std::span<double> locals, std::span<double> peaks);

/// For one block.
void add_base(double base, const double* locals, double* results);

}  // namespace rankwise::scan
