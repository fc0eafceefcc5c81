// Smith and Waterman's recurrence with Gotoh's affine gaps, on the scores themselves. The lane's lowest value
// stands for the floor, so saturating arithmetic applies the floor for nothing, and a score too high for the
// lane sticks at the top, where the caller sees it and repeats the work in wider lanes (Rognes, "Faster
// Smith-Waterman database searches with inter-sequence SIMD parallelisation", 2011).
//
// A row keeps its last score, and a column's carry the score on the diagonal. Both keep their gap state as
// the score from which a gap's next letter costs only the extension.
#if defined(RANKWISE_ALIGN_ABSOLUTE_RULE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RANKWISE_ALIGN_ABSOLUTE_RULE_INL
#undef RANKWISE_ALIGN_ABSOLUTE_RULE_INL
#else
#define RANKWISE_ALIGN_ABSOLUTE_RULE_INL
#endif

#include <array>
#include <limits>
#include <span>
#include <utility>

#include "align/core/simd/lanes-inl.hpp"
#include "align/core/trace.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

/// See sweep-inl.hpp for what a rule provides. Here a level is a score less the floor.
template <class LaneType, bool Affine, bool Records>
class AbsoluteRule {
 public:
  using Lane = LaneType;
  using V = Vector<Lane>;
  static constexpr Recurrence recurrence = Recurrence::absolute;
  static constexpr int lane_rows = 1;
  static constexpr int traced_planes = Records ? 1 : 0;
  static constexpr int carry_planes = 2;
  static constexpr int row_planes = Affine ? 2 : 1;
  using RowValues = std::array<Lane, row_planes>;
  using CarryValues = std::array<Lane, carry_planes>;

  /// 32-bit lanes have no saturating arithmetic, and are used only where they cannot overflow.
  static constexpr bool saturates = sizeof(Lane) < 4;
  static constexpr Lane floor = saturates ? std::numeric_limits<Lane>::min() : 0;
  static constexpr Lane ceiling = std::numeric_limits<Lane>::max();

  explicit AbsoluteRule(const Model& model)
      : open_vector_(splat<Lane>(model.scoring.gap_open)),
        extend_vector_(splat<Lane>(model.scoring.gap_extend)),
        open_(model.scoring.gap_open) {}

  static int score_bias(const Model& /*model*/) { return 0; }

  HWY_INLINE void advance(V* row, V* carry, V score) const {
    const V diagonal = add(carry[0], score);
    carry[0] = row[0];
    if constexpr (Affine) {
      const V inserted = subtract(carry[1], extend_vector_);
      const V deleted = subtract(row[1], extend_vector_);
      row[0] = hn::Max(hn::Max(diagonal, deleted), inserted);
      const V opened = subtract(row[0], open_vector_);
      carry[1] = hn::Max(inserted, opened);
      row[1] = hn::Max(deleted, opened);
    } else {
      row[0] = hn::Max(diagonal, subtract(hn::Max(row[0], carry[1]), extend_vector_));
      carry[1] = row[0];
    }
  }

  HWY_INLINE CarryValues encode_carry(Edge edge, Score& level) const {
    const Lane diagonal = encode(level);
    level += edge.step;
    return {diagonal, encode(level - open_ + edge.credit)};
  }

  /// `values` must hold the column's own score in place of the diagonal one.
  HWY_INLINE Edge decode_carry(CarryValues values, int /*bit*/, Score& level) const {
    const Score before = std::exchange(level, Score{values[0]} - floor);
    return {static_cast<std::int32_t>(level - before), values[1] - values[0] + open_};
  }

  HWY_INLINE RowValues encode_row(std::span<const Edge> edges, Score& level) const {
    RowValues values{};
    values.back() = encode_carry(edges[0], level)[1];
    values[0] = encode(level);
    return values;
  }

  HWY_INLINE void decode_row(RowValues values, std::span<Edge> edges, Score& level) const {
    edges[0] = decode_carry({values[0], values.back()}, 0, level);
  }

 private:
  static Lane encode(Score level) { return static_cast<Lane>(std::max<Score>(level, 0) + floor); }

  static HWY_INLINE V add(V a, V b) {
    if constexpr (saturates) {
      return hn::SaturatedAdd(a, b);
    } else {
      return hn::Max(hn::Add(a, b), splat<Lane>(floor));
    }
  }

  static HWY_INLINE V subtract(V a, V b) {
    if constexpr (saturates) {
      return hn::SaturatedSub(a, b);
    } else {
      return hn::Sub(a, b);
    }
  }

  V open_vector_;
  V extend_vector_;
  int open_;
};

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
