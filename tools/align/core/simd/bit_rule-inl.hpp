// The difference recurrence on bit vectors (Myers, "A fast bit-vector algorithm for approximate string
// matching based on dynamic programming", 1999), extended from edit distance to 1/0 scoring.
//
// In the terms of difference_rule-inl.hpp, differences run from 0 to a top value, 2 for edit distance and 3
// for 1/0 scoring, and a cell exceeds its diagonal neighbour by the top or by one less. It is the top if the
// letters match or either incoming difference is the top. The top passes down a column through the rows whose
// own difference is 0, which is how a carry passes through an addition.
//
// A difference is two bit planes. A row keeps one of them inverted, which saves every negation.
#if defined(RANKWISE_ALIGN_BIT_RULE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RANKWISE_ALIGN_BIT_RULE_INL
#undef RANKWISE_ALIGN_BIT_RULE_INL
#else
#define RANKWISE_ALIGN_BIT_RULE_INL
#endif

#include <array>
#include <bit>
#include <span>

#include "align/core/simd/lanes-inl.hpp"
#include "align/core/trace.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

/// See sweep-inl.hpp for what a rule provides.
template <Recurrence Kind, bool Records>
class BitRule {
 public:
  using Lane = std::uint32_t;
  using V = Vector<Lane>;
  static constexpr Recurrence recurrence = Kind;
  static constexpr int lane_rows = word_rows;
  static constexpr int row_planes = Records ? 3 : 2;  // G at the word's last row comes first
  static constexpr int traced_planes = Records ? row_planes : 0;
  static constexpr int carry_planes = 2;
  using RowValues = std::array<Lane, row_planes>;
  using CarryValues = std::array<Lane, carry_planes>;

  explicit BitRule(const Model& /*model*/) {}

  /// The carry holds the differences across the whole word above, of which the last enters this word.
  HWY_INLINE void advance(V* row, V* carry, V equal) const {
    const V low_in = hn::ShiftRight<last_bit>(carry[0]);
    const V high_in = hn::ShiftRight<last_bit>(carry[1]);
    const V starts = hn::Or(equal, unit ? hn::And(low_in, high_in) : high_in);
    const V flat = unit ? hn::AndNot(row[low], row[high]) : hn::AndNot(row[high], row[low]);
    const V steep = unit ? hn::AndNot(row[high], row[low]) : row[high];
    const V passed = hn::Xor(hn::Add(hn::And(starts, flat), flat), flat);
    const V top = hn::Or(passed, hn::Or(starts, steep));

    // Both new differences are the diagonal's rise less the other old one.
    carry[0] = hn::Xor(top, row[low]);
    carry[1] = unit ? hn::Xor(row[high], hn::AndNot(top, row[low])) : hn::And(top, flat);
    const V low_above = hn::Or(hn::Add(carry[0], carry[0]), low_in);
    const V high_above = hn::Or(hn::Add(carry[1], carry[1]), high_in);
    row[low] = hn::Xor(top, low_above);
    row[high] = unit ? hn::Xor(high_above, hn::AndNot(top, low_above))
                     : hn::AndNot(hn::Or(low_above, high_above), top);
    if constexpr (Records) {
      const V high_out = hn::ShiftRight<last_bit>(carry[1]);
      row[0] = hn::Add(hn::Add(row[0], hn::ShiftRight<last_bit>(carry[0])), hn::Add(high_out, high_out));
    }
  }

  HWY_INLINE CarryValues encode_carry(Edge edge) const {
    const auto difference = static_cast<Lane>(edge.step + 1);
    return {difference << last_bit, difference >> 1 << last_bit};
  }

  HWY_INLINE Edge decode_carry(CarryValues values, int bit) const {
    return {static_cast<std::int32_t>((values[0] >> bit & 1) + 2 * (values[1] >> bit & 1)) - 1, 0};
  }

  HWY_INLINE RowValues encode_row(std::span<const Edge> edges, Score& level) const {
    RowValues values{};
    for (Lane bit = 0; bit < edges.size(); ++bit) {
      const auto difference = static_cast<Lane>(edges[bit].step + 1);
      values[low] |= (difference & 1) << bit;
      values[high] |= (difference >> 1) << bit;
    }
    values[inverted] = ~values[inverted];
    level += total_rise(values, lane_rows);
    if constexpr (Records) values[0] = static_cast<Lane>(level);
    return values;
  }

  HWY_INLINE Edge decode_row(RowValues values, int bit) const {
    return decode_carry({unit ? values[low] : ~values[low], unit ? ~values[high] : values[high]}, bit);
  }

  /// How much G rises over the first `rows` rows of a lane.
  HWY_INLINE int total_rise(RowValues values, int rows) const {
    values[inverted] = ~values[inverted];
    return std::popcount(values[low] << (lane_rows - rows)) +
           2 * std::popcount(values[high] << (lane_rows - rows));
  }

 private:
  static constexpr bool unit = Kind == Recurrence::unit_bits;
  static constexpr int last_bit = lane_rows - 1;
  static constexpr int low = row_planes - 2;
  static constexpr int high = row_planes - 1;
  static constexpr int inverted = unit ? high : low;
};

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
