// Letters and their scores, laid out across lanes.
#if defined(RANKWISE_ALIGN_LETTERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RANKWISE_ALIGN_LETTERS_INL
#undef RANKWISE_ALIGN_LETTERS_INL
#else
#define RANKWISE_ALIGN_LETTERS_INL
#endif

#include <array>
#include <string_view>

#include "align/core/buffer.hpp"
#include "align/core/model.hpp"
#include "align/core/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

template <class Lane>
using LaneLetters = std::array<std::string_view, lane_count<Lane>>;

/// Calls `visit` on each index below `count`, and on some twice. Runs of a fixed length, the last overlapping
/// the one before, compile to vectors with no scalar tail, which would cost more than all the rest of a short
/// sequence.
template <class Visit>
HWY_INLINE void for_each_index(std::int64_t count, Visit visit) {
  constexpr std::int64_t run = 32;
  if (count < run) {
    for (std::int64_t k = 0; k < count; ++k) visit(k);
    return;
  }
  for (std::int64_t next = 0; next < count; next += run) {
    const std::int64_t first = std::min(next, count - run);
#pragma GCC unroll 1
    for (std::int64_t k = 0; k < run; ++k) visit(first + k);
  }
}

/// Writes `length` values: the translated letters, and then `padding`.
template <class Value, class Translate>
HWY_INLINE void copy_padded(std::string_view letters, std::int64_t length, Translate translate, Value padding,
                            Value* HWY_RESTRICT out) {
  const std::int64_t count = std::min(std::ssize(letters), length);
  for_each_index(count, [&](std::int64_t k) HWY_ATTR { out[k] = translate(letters[k]); });
  std::fill(out + count, out + length, padding);
}

/// At least `length` vectors, where lane k of vector r is the translated letters[k][r], or 0 past their end.
template <class Lane, Lane (*Translate)(char)>
HWY_NOINLINE Lane* interleave(const LaneLetters<Lane>& letters, std::int64_t length, Buffer& buffer) {
  constexpr std::int64_t lanes = lane_count<Lane>;
  constexpr std::int64_t chunk = 256;
  length = round_up(length, block_lanes<Lane>);
  Lane* const out = buffer.reserve<Lane>(length * lanes);
  HWY_ALIGN Lane copies[lanes][chunk];

  for (std::int64_t start = 0; start < length; start += chunk) {
    const std::int64_t count = std::min(chunk, length - start);
    for (std::int64_t k = 0; k < lanes; ++k) {
      const std::string_view rest = letters[k].substr(std::min(start, std::ssize(letters[k])));
      copy_padded(rest, count, [](char letter) { return Translate(letter); }, Lane{0}, copies[k]);
    }
    for (std::int64_t r = 0; r < count; r += block_lanes<Lane>)
      transpose([&](std::int64_t k) { return copies[k] + r; }, out + (start + r) * lanes, lanes);
  }
  return out;
}

/// A tile gives each lane the next `lane_rows` of its letters.
template <class Lane>
LaneLetters<Lane> split_into_lanes(std::string_view letters, std::int64_t lane_rows) {
  LaneLetters<Lane> parts;
  for (std::string_view& part : parts) {
    part = letters.substr(0, lane_rows);
    letters.remove_prefix(part.size());
  }
  return parts;
}

/// Calls `visit(vector_row, lane, first_row)` down a tile whose lanes hold `rows_at_once` rows in each
/// vector.
template <class Visit>
HWY_INLINE void for_each_lane_row(std::int64_t height, std::int64_t vector_rows, int rows_at_once,
                                  Visit visit) {
  for (std::int64_t lane = 0, first = 0; first < height; ++lane) {
    const std::int64_t count = std::min(vector_rows, divide_up(height - first, rows_at_once));
    for (std::int64_t row = 0; row < count; ++row, first += rows_at_once) visit(row, lane, first);
  }
}

/// Codes from 1, which leaves 0 for padding. There are fewer than `padded_codes`.
template <class Lane>
Lane padded_code(char letter) {
  return static_cast<Lane>(letter_code(letter) + 1);
}
constexpr std::int64_t padded_codes = 32;

/// A substitution matrix by padded codes, with `bias` added to each score. Padding scores 0.
template <class Lane>
class ScoreTable {
 public:
  ScoreTable(const Model& model, int bias) {
    std::fill_n(scores_, padded_codes * padded_codes, static_cast<Lane>(bias));
    for (int query = 0; query < letter_count; ++query) {
      const auto& row = model.scoring.matrix->scores[query];
      for (int target = 0; target < letter_count; ++target) {
        scores_[(query + 1) * padded_codes + target + 1] = static_cast<Lane>(row[target] + bias);
      }
    }
  }

  /// For each padded code of the target, writes a vector of its scores against one vector of the query's
  /// codes.
  HWY_NOINLINE void spread(const Lane* query_codes, Lane* out, std::int64_t stride) const {
    for (std::int64_t code = 0; code <= letter_count; code += block_lanes<Lane>) {
      transpose([&](std::int64_t k) { return scores_ + padded_codes * query_codes[k] + code; },
                out + code * stride, stride);
    }
  }

 private:
  Lane scores_[padded_codes * padded_codes];
};

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
