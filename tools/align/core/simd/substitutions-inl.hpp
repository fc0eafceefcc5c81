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
#include <numeric>
#include <string_view>

#include "align/core/buffer.hpp"
#include "align/core/simd/letters-inl.hpp"
#include "align/core/trace.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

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
        slots_(row_slots(queries[0], rows, shared_, scratch.query)),
        profile_(make_profile(model, queries, shared_ ? padded_codes : rows, shared_, scratch.letters)),
        scores_(scratch.scores.reserve<Lane>(round_up(shared_ ? padded_codes : rows, block) * slot_size)) {}

  /// Scaled so that an x86 address can take it as an index.
  static Lane target_value(char letter) { return static_cast<Lane>(padded_code<Lane>(letter) * value_scale); }

  HWY_INLINE void aim(int column, const Lane* values, Range rows) {
    Lane* const out = scores_ + column * lanes;
    shared_ ? gather<true>(profile_, values, {0, letter_count + 1}, out)
            : gather<false>(profile_, values, rows, out);
  }

  HWY_INLINE Vector<Lane> at(std::int64_t row, int column) const {
    return hn::Load(Tag<Lane>(), scores_ + slots_[row] + column * lanes);
  }

 private:
  static constexpr std::int64_t lanes = lane_count<Lane>;
  static constexpr std::int64_t block = block_lanes<Lane>;
  static constexpr std::int64_t slot_size = step_columns * lanes;
  static constexpr int value_scale = 4;

  // The profile is made of pages, with a vector for each letter of the target. A vector holds one block of
  // rows for each of `page_lanes` lanes. So where a lane's scores are is known at compile time, but for the
  // letter.
  static constexpr std::int64_t page_lanes = lanes / block;
  static constexpr std::int64_t page_size = padded_codes * lanes;

  static bool all_the_same(const LaneLetters<Lane>& queries) {
    return std::ranges::all_of(queries, [&](std::string_view query) {
      return query.data() == queries[0].data() && query.size() == queries[0].size();
    });
  }

  static const std::uint32_t* row_slots(std::string_view query, std::int64_t rows, bool shared,
                                        Buffer& buffer) {
    auto* const slots = buffer.reserve<std::uint32_t>(rows);
    for (std::int64_t r = 0; r < rows; ++r) slots[r] = (shared ? padded_code<Lane>(query[r]) : r) * slot_size;
    return slots;
  }

  /// With a shared query, the profile has one page of lanes, and its rows are the alphabet.
  static HWY_NOINLINE const Lane* make_profile(const Model& model, const LaneLetters<Lane>& queries,
                                               std::int64_t rows, bool shared, Buffer& buffer) {
    const ScoreTable<Lane> table(model, Rule::score_bias(model));
    rows = round_up(rows, block);
    Lane* const profile = buffer.reserve<Lane>(rows * page_size + rows * lanes);
    Lane* const codes = profile + rows * page_size;
    const std::int64_t used_lanes = shared ? page_lanes : lanes;
    for (std::int64_t lane = 0; lane < used_lanes; ++lane) {
      Lane* const own = codes + lane * rows;
      shared ? std::iota(own, own + rows, Lane{0})
             : copy_padded(
                   queries[lane], rows, [](char letter) { return padded_code<Lane>(letter); }, Lane{0}, own);
    }
    Lane* page = profile;
    for (std::int64_t first = 0; first < rows; first += block) {
      for (std::int64_t lane = 0; lane < used_lanes; lane += page_lanes, page += page_size) {
        Lane page_codes[lanes];
        for (std::int64_t k = 0; k < page_lanes; ++k)
          std::copy_n(codes + (lane + k) * rows + first, block, page_codes + k * block);
        table.spread(page_codes, page, lanes);
      }
    }
    return profile;
  }

  template <bool Shared>
  static HWY_NOINLINE void gather(const Lane* profile, const Lane* letters, Range rows, Lane* out) {
    for (std::int64_t index = rows.begin / block; index * block < rows.end; ++index) {
      const Lane* const pages = profile + index * page_size * (Shared ? 1 : block);
      const auto source = [&](std::int64_t k) {
        const std::int64_t lane_offset = Shared ? 0 : k / page_lanes * page_size + k % page_lanes * block;
        return pages + lane_offset + static_cast<std::size_t>(letters[k]) * (lanes / value_scale);
      };
      transpose(source, out + index * block * slot_size, slot_size);
    }
  }

  bool shared_;
  const std::uint32_t* slots_;
  const Lane* profile_;
  Lane* scores_;
};

/// Whether there are no letters but A, C, G and T, which two of their bits tell apart.
HWY_INLINE bool only_four_bases(std::string_view letters) {
  const hn::CappedTag<std::uint8_t, 32> tag;
  const std::size_t run = hn::Lanes(tag);
  if (letters.size() < run) return letters.find_first_not_of("ACGT") == std::string_view::npos;
  // The four letters differ in their low four bits, which index this table.
  alignas(block_bytes) static constexpr std::uint8_t bases[block_bytes] = {0, 'A', 0, 'C', 'T', 0, 0, 'G'};
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(letters.data());
  auto others = hn::Zero(tag);
  for (std::size_t next = 0; next < letters.size(); next += run) {
    const auto found = hn::LoadU(tag, bytes + std::min(next, letters.size() - run));
    const auto expected = hn::TableLookupBytes(hn::LoadDup128(tag, bases), hn::And(found, hn::Set(tag, 15)));
    others = hn::Or(others, hn::Xor(found, expected));
  }
  return hn::AllTrue(tag, hn::Eq(others, hn::Zero(tag)));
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
    const hn::CappedTag<std::uint8_t, word_rows> bytes;
    Lane* const planes = scratch.query.reserve<Lane>(rows * Planes * lanes);
    auto* const values = scratch.letters.reserve<std::uint8_t>(rows * word_rows);
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      copy_padded(
          queries[lane], rows * word_rows, [](char letter) { return value_of(letter); }, std::uint8_t{0},
          values);
      for (std::int64_t index = 0; index < rows * Planes; ++index) {
        const auto bit = hn::Set(bytes, static_cast<std::uint8_t>(1U << index % Planes));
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
