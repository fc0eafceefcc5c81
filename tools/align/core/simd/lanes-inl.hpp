// Vector helpers that Highway lacks. Like every -inl.hpp file, this is compiled once for each target.
#if defined(RANKWISE_ALIGN_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RANKWISE_ALIGN_LANES_INL
#undef RANKWISE_ALIGN_LANES_INL
#else
#define RANKWISE_ALIGN_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "rankwise/partition.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int vector_bytes = HWY_MAX_BYTES;
constexpr int block_bytes = 16;
constexpr int blocks = vector_bytes / block_bytes;
static_assert(vector_bytes >= block_bytes, "the kernels need at least Highway's 128-bit emulation");

template <class Lane>
constexpr std::ptrdiff_t lane_count = vector_bytes / sizeof(Lane);
template <class Lane>
using Tag = hn::FixedTag<Lane, lane_count<Lane>>;
template <class Lane>
using Vector = hn::Vec<Tag<Lane>>;
template <class Lane>
using Mask = hn::Mask<Tag<Lane>>;

template <class Lane, class Number>
HWY_INLINE Vector<Lane> splat(Number value) {
  return hn::Set(Tag<Lane>(), static_cast<Lane>(value));
}

/// The lanes from `begin` up to `end`, which may lie outside the vector.
template <class Lane>
HWY_INLINE Mask<Lane> lanes_between(std::int64_t begin, std::int64_t end) {
  const auto inside = [](std::int64_t lane) { return std::clamp<std::int64_t>(lane, 0, lane_count<Lane>); };
  return hn::AndNot(hn::FirstN(Tag<Lane>(), inside(begin)), hn::FirstN(Tag<Lane>(), inside(end)));
}

/// Moves each block up by `Count`, at most half of them, and takes the blocks that fall free from `fill`.
template <int Count, class Lane>
HWY_INLINE Vector<Lane> slide_blocks_in([[maybe_unused]] Vector<Lane> vector, Vector<Lane> fill) {
#if HWY_MAX_BYTES == 64
  return {_mm512_alignr_epi64(vector.raw, fill.raw, 2 * (blocks - Count))};
#elif HWY_MAX_BYTES == 32
  return hn::ConcatLowerLower(Tag<Lane>(), vector, fill);
#else
  return fill;
#endif
}

/// Moves each lane up by `Count`, a power of two, and puts `first` into the lanes that fall free.
template <class Lane, int Count = 1>
HWY_INLINE Vector<Lane> slide_in(Vector<Lane> vector, Lane first) {
  constexpr int bytes = Count * sizeof(Lane);
  if constexpr (bytes >= block_bytes) {
    return slide_blocks_in<bytes / block_bytes, Lane>(vector, splat<Lane>(first));
  } else {
    const Vector<Lane> blocks_below = slide_blocks_in<1, Lane>(vector, splat<Lane>(first));
    return hn::CombineShiftRightBytes<block_bytes - bytes>(Tag<Lane>(), vector, blocks_below);
  }
}

/// Highway's own reduction does not take 8-bit lanes.
template <class Lane, int Count = 1>
HWY_INLINE Lane highest_lane(Vector<Lane> vector) {
  if constexpr (Count == lane_count<Lane>) {
    return hn::ExtractLane(vector, Count - 1);
  } else {
    return highest_lane<Lane, 2 * Count>(
        hn::Max(vector, slide_in<Lane, Count>(vector, std::numeric_limits<Lane>::min())));
  }
}

/// How many values `transpose` takes from each source.
template <class Lane>
constexpr std::ptrdiff_t block_lanes = block_bytes / sizeof(Lane);

/// A vector whose block b is loaded from `source(b)`. Blends of broadcasts are cheaper than insertions.
template <class Lane, class Source>
HWY_INLINE Vector<Lane> load_blocks(Source source) {
  const Tag<Lane> tag;
  Vector<Lane> vector = hn::LoadDup128(tag, source(0));
#if HWY_MAX_BYTES == 64
#pragma GCC unroll 3
  for (int b = 1; b < blocks; ++b) {
    vector.raw =
        _mm512_mask_broadcast_i32x4(vector.raw, 0xf << 4 * b, hn::LoadU(hn::Full128<Lane>(), source(b)).raw);
  }
#elif HWY_MAX_BYTES == 32
  vector = hn::ConcatUpperLower(tag, hn::LoadDup128(tag, source(1)), vector);
#endif
  return vector;
}

/// Writes `block_lanes` vectors, where lane k of vector r is source(k)[r].
template <class Lane, class Source>
HWY_INLINE void transpose(Source source, Lane* out, std::ptrdiff_t stride) {
  constexpr std::ptrdiff_t size = block_lanes<Lane>;
  const Tag<Lane> tag;

  Vector<Lane> vectors[size];
#pragma GCC unroll 16
  for (std::ptrdiff_t k = 0; k < size; ++k) {
    vectors[k] = load_blocks<Lane>([&](int block) { return source(k + block * size); });
  }
  // A perfect shuffle, repeated log2(size) times, is a transposition.
#pragma GCC unroll 4
  for (std::ptrdiff_t round = 1; round < size; round *= 2) {
    Vector<Lane> shuffled[size];
#pragma GCC unroll 8
    for (std::ptrdiff_t k = 0; k < size / 2; ++k) {
      shuffled[2 * k] = hn::InterleaveLower(tag, vectors[k], vectors[k + size / 2]);
      shuffled[2 * k + 1] = hn::InterleaveUpper(tag, vectors[k], vectors[k + size / 2]);
    }
#pragma GCC unroll 16
    for (std::ptrdiff_t k = 0; k < size; ++k) vectors[k] = shuffled[k];
  }
#pragma GCC unroll 16
  for (std::ptrdiff_t r = 0; r < size; ++r) hn::Store(vectors[r], tag, out + r * stride);
}

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t unit) { return (count + unit - 1) / unit; }

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
