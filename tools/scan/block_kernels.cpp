#include "scan/block_kernels.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/block_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rankwise::scan::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void sum_one_block(const double* values, double* locals, double* peak) {
  double sum = 0;
  double largest = 0;
  for (std::size_t row = 0; row < block_rows; ++row) {
    locals[row] = sum += values[row];
    largest = std::max(largest, std::abs(sum));
  }
  *peak = largest;
}

#if HWY_TARGET != HWY_SCALAR

using Pair = hn::Vec<hn::Full128<double>>;

/// Two rows of two neighbouring blocks: transposed so that each block has a lane, summed, and transposed
/// back.
HWY_INLINE void sum_two_rows(const double* values, double* locals, Pair& sums, Pair& peaks) {
  const hn::Full128<double> tag;
  const Pair left = hn::LoadU(tag, values);
  const Pair right = hn::LoadU(tag, values + block_rows);
  const Pair first = hn::Add(sums, hn::InterleaveLower(tag, left, right));
  sums = hn::Add(first, hn::InterleaveUpper(tag, left, right));
  peaks = hn::Max(peaks, hn::Max(hn::Abs(first), hn::Abs(sums)));
  hn::StoreU(hn::InterleaveLower(tag, first, sums), tag, locals);
  hn::StoreU(hn::InterleaveUpper(tag, first, sums), tag, locals + block_rows);
}

/// Two independent chains, which hide the latency of addition.
void sum_four_blocks(const double* values, double* locals, double* peaks) {
  const hn::Full128<double> tag;
  Pair first_sums = hn::Zero(tag);
  Pair first_peaks = hn::Zero(tag);
  Pair last_sums = hn::Zero(tag);
  Pair last_peaks = hn::Zero(tag);
  for (std::size_t row = 0; row < block_rows; row += 2) {
    sum_two_rows(values + row, locals + row, first_sums, first_peaks);
    sum_two_rows(values + row + 2 * block_rows, locals + row + 2 * block_rows, last_sums, last_peaks);
  }
  hn::StoreU(first_peaks, tag, peaks);
  hn::StoreU(last_peaks, tag, peaks + 2);
}

#endif

void sum_within_blocks(std::span<const double> values, std::span<double> locals, std::span<double> peaks) {
  std::size_t block = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; block + 4 <= peaks.size(); block += 4) {
    sum_four_blocks(&values[block * block_rows], &locals[block * block_rows], &peaks[block]);
  }
#endif
  for (; block < peaks.size(); ++block) {
    sum_one_block(&values[block * block_rows], &locals[block * block_rows], &peaks[block]);
  }
}

void add_base(double base, const double* locals, double* results) {
  const hn::CappedTag<double, 8> tag;
  static_assert(block_rows % 8 == 0);
  const auto bases = hn::Set(tag, base);
  for (std::size_t row = 0; row < block_rows; row += hn::Lanes(tag)) {
    hn::StoreU(hn::Add(bases, hn::LoadU(tag, locals + row)), tag, results + row);
  }
}

}  // namespace rankwise::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::scan {

HWY_EXPORT(sum_within_blocks);
HWY_EXPORT(add_base);

void sum_within_blocks(std::span<const double> values, std::span<double> locals, std::span<double> peaks) {
  HWY_DYNAMIC_DISPATCH(sum_within_blocks)(values, locals, peaks);
}

void add_base(double base, const double* locals, double* results) {
  HWY_DYNAMIC_DISPATCH(add_base)(base, locals, results);
}

}  // namespace rankwise::scan
#endif
