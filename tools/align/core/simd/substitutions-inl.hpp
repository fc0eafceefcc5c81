// Where a sweep gets its substitution scores. Each lane has its own run of query letters, and its own target
// letter in each column. A source has
//
//   target_value(letter)      what a lane holds for a letter of the target;
//   aim(column, values, rows) which prepares one column of the step for those rows;
//   at(row, column)           the vector that the rule takes.
#if defined(RANKWISE_ALIGN_SUBSTITUTIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RANKWISE_ALIGN_SUBSTITUTIONS_INL
#undef RANKWISE_ALIGN_SUBSTITUTIONS_INL
#else
#define RANKWISE_ALIGN_SUBSTITUTIONS_INL
#endif

#include <array>
#include <cstring>
#include <span>
#include <string_view>

#include "align/core/buffer.hpp"
#include "align/core/simd/lanes-inl.hpp"
#include "align/core/trace.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

template <class Lane>
using LaneLetters = std::array<std::string_view, lane_count<Lane>>;

/// Writes `length` values: the translated letters, and then `padding`.
template <class Value, class Translate>
HWY_INLINE void copy_padded(std::string_view letters, std::int64_t length, Translate translate, Value padding,
                            Value* HWY_RESTRICT out) {
  const std::int64_t count = std::min(std::ssize(letters), length);
  for (std::int64_t k = 0; k < count; ++k) out[k] = translate(letters[k]);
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
  const Lane* sources[lanes];
  for (std::int64_t start = 0; start < length; start += chunk) {
    const std::int64_t count = std::min(chunk, length - start);
    for (std::int64_t k = 0; k < lanes; ++k) {
      const std::string_view rest = letters[k].substr(std::min(start, std::ssize(letters[k])));
      copy_padded(rest, count, [](char letter) { return Translate(letter); }, Lane{0}, copies[k]);
      sources[k] = copies[k];
    }
    for (std::int64_t r = 0; r < count; r += block_lanes<Lane>)
      transpose(sources, r, out + (start + r) * lanes, lanes);
  }
  return out;
}

/// One score for equal letters and one for the rest.
template <class Rule>
class MatchScores {
 public:
  using Lane = typename Rule::Lane;

  MatchScores(const Model& model, const LaneLetters<Lane>& queries, std::int64_t rows, Scratch& scratch)
      : match_(splat<Lane>(model.scoring.match + Rule::score_bias(model))),
        mismatch_(splat<Lane>(model.scoring.mismatch + Rule::score_bias(model))),
        query_(interleave<Lane, target_value>(queries, rows, scratch.query)) {}

  static Lane target_value(char letter) { return static_cast<Lane>(static_cast<std::uint8_t>(letter)); }

  HWY_INLINE void aim(int column, const Lane* values, Range /*rows*/) {
    target_[column] = hn::LoadU(Tag<Lane>(), values);
  }

  HWY_INLINE Vector<Lane> at(std::int64_t row, int column) const {
    const Vector<Lane> query = hn::Load(Tag<Lane>(), query_ + row * lane_count<Lane>);
    return hn::IfThenElse(hn::Eq(query, target_[column]), match_, mismatch_);
  }

 private:
  Vector<Lane> match_;
  Vector<Lane> mismatch_;
  Vector<Lane> target_[step_columns] = {};
  const Lane* query_;
};

/// Scores from a matrix. A lane's scores for a column lie side by side in memory, and a transposition turns
/// them into vectors. If all lanes have one query, that is done for each letter of the alphabet; otherwise it
/// is done for each row, from a profile of the queries.
template <class Rule>
class MatrixScores {
 public:
  using Lane = typename Rule::Lane;

  HWY_INLINE MatrixScores(const Model& model, const LaneLetters<Lane>& queries, std::int64_t rows,
                          Scratch& scratch)
      : shared_(all_the_same(queries)),
        lane_stride_(shared_ ? 0 : rows),
        letter_stride_(shared_ ? codes : (rows + 1) * lanes),
        slots_(row_slots(queries, rows, shared_, scratch.query)),
        profile_(make_profile(model, queries, rows, shared_, scratch.letters)),
        scores_(scratch.scores.reserve<Lane>(((shared_ ? codes : rows) + block_lanes<Lane>)*slot_size)) {}

  static Lane target_value(char letter) { return static_cast<Lane>(letter_code(letter)); }

  HWY_INLINE void aim(int column, const Lane* values, Range rows) {
    gather_scores(profile_, values, letter_stride_, lane_stride_, shared_ ? Range{0, padding_code + 1} : rows,
                  scores_ + column * lanes);
  }

  HWY_INLINE Vector<Lane> at(std::int64_t row, int column) const {
    return hn::Load(Tag<Lane>(), scores_ + slots_[row] + column * lanes);
  }

 private:
  static constexpr std::int64_t lanes = lane_count<Lane>;
  static constexpr std::int64_t slot_size = step_columns * lanes;
  static constexpr std::int64_t codes = 32;
  static constexpr int padding_code = letter_count;

  static int code_at(std::string_view letters, std::int64_t row) {
    return row < std::ssize(letters) ? letter_code(letters[row]) : padding_code;
  }

  static bool all_the_same(const LaneLetters<Lane>& queries) {
    return std::ranges::all_of(queries, [&](std::string_view query) {
      return query.data() == queries[0].data() && query.size() == queries[0].size();
    });
  }

  static const std::uint32_t* row_slots(const LaneLetters<Lane>& queries, std::int64_t rows, bool shared,
                                        Buffer& buffer) {
    auto* const slots = buffer.reserve<std::uint32_t>(rows);
    for (std::int64_t r = 0; r < rows; ++r) slots[r] = (shared ? code_at(queries[0], r) : r) * slot_size;
    return slots;
  }

  /// For each letter of the target, its scores against the alphabet or against each lane's rows in turn.
  static HWY_NOINLINE const Lane* make_profile(const Model& model, const LaneLetters<Lane>& queries,
                                               std::int64_t rows, bool shared, Buffer& buffer) {
    const std::int64_t stride = shared ? 0 : (rows + 1) * lanes;
    Lane* const profile = buffer.reserve<Lane>(codes * (stride + codes));
    Lane* const table = profile + codes * stride;
    const auto bias = static_cast<Lane>(Rule::score_bias(model));
    std::fill_n(table, codes * codes, bias);
    for (int query = 0; query < letter_count; ++query) {
      for (int target = 0; target < letter_count; ++target) {
        table[shared ? target * codes + query : query * codes + target] +=
            model.scoring.matrix->scores[query][target];
      }
    }
    std::int64_t lane = 0;
    std::int64_t row = 0;
    for (std::int64_t start = 0; start < stride; start += lanes) {
      const Lane* sources[lanes];
      for (const Lane*& source : sources) {
        source = table + codes * (lane < lanes ? code_at(queries[lane], row) : padding_code);
        if (++row == rows) row = 0, ++lane;
      }
      for (std::int64_t code = 0; code < letter_count; code += block_lanes<Lane>) {
        transpose(sources, code, profile + code * stride + start, stride);
      }
    }
    return profile;
  }

  static HWY_NOINLINE void gather_scores(const Lane* profile, const Lane* letters, std::int64_t letter_stride,
                                         std::int64_t lane_stride, Range rows, Lane* out) {
    const Lane* sources[lanes];
    for (std::int64_t k = 0; k < lanes; ++k) {
      const auto offset =
          static_cast<std::uint32_t>(letters[k] * static_cast<int>(letter_stride) + k * lane_stride);
      sources[k] = profile + offset;
    }
    for (std::int64_t r = rows.begin; r < rows.end; r += block_lanes<Lane>) {
      transpose(sources, r, out + r * slot_size, slot_size);
    }
  }

  bool shared_;
  std::int64_t lane_stride_;
  std::int64_t letter_stride_;
  const std::uint32_t* slots_;
  const Lane* profile_;
  Lane* scores_;
};

/// Whether there are no letters but A, C, G and T, which two of their bits tell apart.
HWY_INLINE bool only_four_bases(std::string_view letters) {
  std::uint8_t others = 0;
  for (const char letter : letters)
    others |= ((letter != 'A') & (letter != 'C') & (letter != 'G') & (letter != 'T'));
  return others == 0;
}

/// For the bit rule: which of a word's rows equal the target's letter, from `Planes` bits of each letter.
template <int Planes>
class EqualBits {
 public:
  using Lane = std::uint32_t;

  HWY_INLINE EqualBits(const Model& /*model*/, const LaneLetters<Lane>& queries, std::int64_t rows,
                       Scratch& scratch)
      : query_(bit_planes(queries, rows, scratch)) {}

  static Lane target_value(char letter) { return value_of(letter); }

  HWY_INLINE void aim(int column, const Lane* values, Range /*rows*/) {
    const Vector<Lane> target = hn::LoadU(Tag<Lane>(), values);
    for (int plane = 0; plane < Planes; ++plane) {
      const Vector<Lane> bit = hn::And(target, splat<Lane>(1U << plane));
      target_clear_[column][plane] = hn::VecFromMask(Tag<Lane>(), hn::Eq(bit, hn::Zero(Tag<Lane>())));
    }
  }

  HWY_INLINE Vector<Lane> at(std::int64_t row, int column) const {
    const Lane* const planes = query_ + row * Planes * lanes;
    Vector<Lane> equal = hn::Xor(hn::Load(Tag<Lane>(), planes), target_clear_[column][0]);
    for (int plane = 1; plane < Planes; ++plane) {
      equal = hn::And(equal,
                      hn::Xor(hn::Load(Tag<Lane>(), planes + plane * lanes), target_clear_[column][plane]));
    }
    return equal;
  }

 private:
  static constexpr std::int64_t lanes = lane_count<Lane>;

  static std::uint8_t value_of(char letter) {
    return Planes == 2 ? static_cast<std::uint8_t>(letter) >> 1 : letter_code(letter);
  }

  static HWY_NOINLINE const Lane* bit_planes(const LaneLetters<Lane>& queries, std::int64_t rows,
                                             Scratch& scratch) {
    const Tag<std::uint8_t> bytes;
    Lane* const planes = scratch.query.reserve<Lane>(rows * Planes * lanes);
    auto* const values = scratch.letters.reserve<std::uint8_t>(rows * word_rows);
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      copy_padded(
          queries[lane], rows * word_rows, [](char letter) { return value_of(letter); }, std::uint8_t{0},
          values);
      for (std::int64_t index = 0; index < rows * Planes; ++index) {
        const auto bit = splat<std::uint8_t>(1U << index % Planes);
        std::uint8_t word[2 * sizeof(std::uint64_t)];  // StoreMaskBits may write eight bytes
        for (int part = 0; part < word_rows; part += vector_bytes) {
          const auto letters = hn::Load(bytes, values + index / Planes * word_rows + part);
          hn::StoreMaskBits(bytes, hn::TestBit(letters, bit), word + part / 8);
        }
        std::memcpy(planes + index * lanes + lane, word, sizeof(Lane));
      }
    }
    return planes;
  }

  Vector<Lane> target_clear_[step_columns][Planes] = {};
  const Lane* query_;
};

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
