#include "recur/lanes.hpp"

#include <algorithm>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "recur/lanes.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rankwise::recur::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

// A tile has a row for each term and a column for each block, and stays in the first cache.
constexpr std::size_t tile_width = std::min<std::size_t>(32, 8 * lanes);
constexpr std::size_t tile_height = 64;

/// Transposes a square of two by two, whose lines are at `from(0)` and `from(1)`.
template <class From, class To>
HWY_INLINE void transpose_square(From from, To to) {
  const hn::Full128<double> pair;
  const auto upper = hn::LoadU(pair, from(0));
  const auto lower = hn::LoadU(pair, from(1));
  hn::StoreU(hn::InterleaveLower(pair, upper, lower), pair, to(0));
  hn::StoreU(hn::InterleaveUpper(pair, upper, lower), pair, to(1));
}

template <bool IntoTile>
HWY_INLINE void exchange_with_tile(double* const* columns, std::size_t first, double* tile) {
  for (std::size_t column = 0; column < tile_width; column += 2) {
    double* const sources[2] = {columns[column] + first, columns[column + 1] + first};
#pragma GCC unroll 8
    for (std::size_t row = 0; row < tile_height; row += 2) {
      const auto in_block = [&](std::size_t k) HWY_ATTR { return sources[k] + row; };
      const auto in_tile = [&](std::size_t k) HWY_ATTR { return tile + (row + k) * tile_width + column; };
      IntoTile ? transpose_square(in_block, in_tile) : transpose_square(in_tile, in_block);
    }
  }
}

/// `history` has a row for each weight, and the tile follows it.
HWY_INLINE void run_tile(std::span<const double> weights, double* history) {
  constexpr std::size_t vectors = tile_width / lanes;
  for (std::size_t row = 0; row < tile_height; ++row, history += tile_width) {
    hn::Vec<decltype(tag)> sums[vectors];
    double* line = history;
#pragma GCC unroll 8
    for (std::size_t v = 0; v < vectors; ++v)
      sums[v] = hn::Mul(hn::Set(tag, weights[0]), hn::Load(tag, line + v * lanes));
    for (const double weight : weights.subspan(1)) {
      line += tile_width;
#pragma GCC unroll 8
      for (std::size_t v = 0; v < vectors; ++v) {
        sums[v] = hn::Add(sums[v], hn::Mul(hn::Set(tag, weight), hn::Load(tag, line + v * lanes)));
      }
    }
    line += tile_width;
#pragma GCC unroll 8
    for (std::size_t v = 0; v < vectors; ++v)
      hn::Store(hn::Add(sums[v], hn::Load(tag, line + v * lanes)), tag, line + v * lanes);
  }
}

void run_blocks(std::span<const double> weights, std::span<const Block> blocks, bool keeps_terms) {
  const std::size_t order = weights.size();
  const auto memory = hwy::AllocateAligned<double>((order + tile_height) * tile_width);
  double* const history = memory.get();
  double* const tile = history + order * tile_width;
  for (; !blocks.empty(); blocks = blocks.subspan(std::min(tile_width, blocks.size()))) {
    // Spare columns repeat the last block.
    const auto block_in = [&](std::size_t column)
                              HWY_ATTR { return blocks[std::min(column, blocks.size() - 1)]; };
    double* columns[tile_width];
    for (std::size_t column = 0; column < tile_width; ++column) {
      columns[column] = block_in(column).terms;
      for (std::size_t j = 0; j < order; ++j) history[j * tile_width + column] = block_in(column).state[j];
    }
    for (std::size_t first = 0; first < block_terms; first += tile_height) {
      exchange_with_tile<true>(columns, first, tile);
      run_tile(weights, history);
      if (keeps_terms) exchange_with_tile<false>(columns, first, tile);
      std::copy_n(history + tile_height * tile_width, order * tile_width, history);
    }
    for (std::size_t column = 0; column < tile_width; ++column) {
      for (std::size_t j = 0; j < order; ++j) block_in(column).state[j] = history[j * tile_width + column];
    }
  }
}

}  // namespace rankwise::recur::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::recur {

HWY_EXPORT(run_blocks);

void run_blocks(std::span<const double> weights, std::span<const Block> blocks, bool keeps_terms) {
  HWY_DYNAMIC_DISPATCH(run_blocks)(weights, blocks, keeps_terms);
}

void run_block(std::span<const double> weights, Block block, std::size_t length) {
  const std::size_t order = weights.size();
  std::vector<double> terms(block.state, block.state + order);
  terms.resize(order + length);
  double latest = terms[order - 1];
  for (std::size_t i = 0; i < length; ++i) {
    double older = -0.0;  // which adds nothing, not even to a sign
    for (std::size_t j = 0; j + 1 < order; ++j) older += weights[j] * terms[i + j];
    block.terms[i] = terms[order + i] = latest = (older + weights.back() * latest) + block.terms[i];
  }
  std::copy_n(&terms[length], order, block.state);
}

}  // namespace rankwise::recur
#endif
