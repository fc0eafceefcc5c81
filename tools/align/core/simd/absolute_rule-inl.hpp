// Smith and Waterman's recurrence with Gotoh's affine gaps, on the scores themselves, for batches. A lane is
// a whole matrix there, so every border is at the floor.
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
#include <span>

#include "align/core/simd/floored-inl.hpp"
#include "align/core/trace.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

/// See sweep-inl.hpp for what a rule provides.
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

  using Arithmetic = Floored<Lane>;

  explicit AbsoluteRule(const Model& model)
      : open_vector_(splat<Lane>(model.scoring.gap_open)),
        extend_vector_(splat<Lane>(model.scoring.gap_extend)) {}

  static int score_bias(const Model& /*model*/) { return 0; }

  HWY_INLINE void advance(V* row, V* carry, V score) const {
    const V diagonal = Arithmetic::add(carry[0], score);
    carry[0] = row[0];
    if constexpr (Affine) {
      const V inserted = Arithmetic::subtract(carry[1], extend_vector_);
      const V deleted = Arithmetic::subtract(row[1], extend_vector_);
      row[0] = hn::Max(hn::Max(diagonal, deleted), inserted);
      const V opened = Arithmetic::subtract(row[0], open_vector_);
      carry[1] = hn::Max(inserted, opened);
      row[1] = hn::Max(deleted, opened);
    } else {
      row[0] = hn::Max(diagonal, Arithmetic::subtract(hn::Max(row[0], carry[1]), extend_vector_));
      carry[1] = row[0];
    }
  }

  static CarryValues encode_carry(Edge /*edge*/) { return {Arithmetic::floor, Arithmetic::floor}; }

  static RowValues encode_row(std::span<const Edge> /*edges*/, Score& /*level*/) {
    RowValues values;
    values.fill(Arithmetic::floor);
    return values;
  }

 private:
  V open_vector_;
  V extend_vector_;
};

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
