// Gotoh's recurrence on the differences between neighbouring cells, which stay small however long the
// sequences are (Suzuki and Kasahara, "Introducing difference recurrence relations for faster semi-global
// alignment of long sequences", 2018).
//
// With G(i, j) = score + (i + j) * gap_extend, extending a gap is free. A row keeps G less the G above it, a
// column's carry keeps G less the G to its left, and both keep their gap state on the same footing.
#if defined(RANKWISE_ALIGN_DIFFERENCE_RULE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RANKWISE_ALIGN_DIFFERENCE_RULE_INL
#undef RANKWISE_ALIGN_DIFFERENCE_RULE_INL
#else
#define RANKWISE_ALIGN_DIFFERENCE_RULE_INL
#endif

#include <array>
#include <span>

#include "align/core/simd/lanes-inl.hpp"
#include "align/core/trace.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

/// See sweep-inl.hpp for what a rule provides.
template <class LaneType, bool Affine, bool Records>
class DifferenceRule {
 public:
  using Lane = LaneType;
  using V = Vector<Lane>;
  static constexpr Recurrence recurrence = Recurrence::differences;
  static constexpr int lane_rows = 1;
  static constexpr int traced_planes = Records ? 1 : 0;  // G itself, which wraps
  static constexpr int carry_planes = Affine ? 2 : 1;
  static constexpr int row_planes = traced_planes + carry_planes;
  using RowValues = std::array<Lane, row_planes>;
  using CarryValues = std::array<Lane, carry_planes>;

  explicit DifferenceRule(const Model& model)
      : open_vector_(splat<Lane>(model.scoring.gap_open)),
        open_(model.scoring.gap_open),
        extend_(model.scoring.gap_extend) {}

  static int score_bias(const Model& model) { return 2 * model.scoring.gap_extend; }

  HWY_INLINE void advance(V* row, V* carry, V score) const {
    const V down = row[rise];
    const V across = carry[0];
    V diagonal;
    if constexpr (Affine) {
      diagonal = hn::Max(hn::Max(score, row[rise + 1]), carry[1]);
      const V opened = hn::Sub(diagonal, open_vector_);
      carry[1] = hn::Sub(hn::Max(carry[1], opened), down);
      row[rise + 1] = hn::Sub(hn::Max(row[rise + 1], opened), across);
    } else {
      diagonal = hn::Max(hn::Max(score, down), across);
    }
    carry[0] = hn::Sub(diagonal, down);
    row[rise] = hn::Sub(diagonal, across);
    if constexpr (Records) row[0] = hn::Add(row[0], carry[0]);
  }

  HWY_INLINE CarryValues encode_carry(Edge edge) const {
    CarryValues values{static_cast<Lane>(edge.step + extend_)};
    if constexpr (Affine) values[1] = static_cast<Lane>(edge.step + extend_ - open_ + edge.credit);
    return values;
  }

  HWY_INLINE Edge decode_carry(CarryValues values, int /*bit*/) const {
    return {values[0] - extend_, Affine ? values.back() - values[0] + open_ : 0};
  }

  HWY_INLINE RowValues encode_row(std::span<const Edge> edges, Score& level) const {
    const CarryValues encoded = encode_carry(edges[0]);
    level += encoded[0];
    RowValues values{static_cast<Lane>(level)};
    values[rise] = encoded[0];
    values.back() = encoded.back();
    return values;
  }

  HWY_INLINE Edge decode_row(RowValues values, int bit) const {
    CarryValues encoded{values[rise]};
    encoded.back() = values.back();
    return decode_carry(encoded, bit);
  }

  /// How much G rises over the first `rows` rows of a lane.
  HWY_INLINE int total_rise(RowValues values, int /*rows*/) const { return values[rise]; }

 private:
  static constexpr int rise = traced_planes;

  V open_vector_;
  int open_;
  int extend_;
};

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
