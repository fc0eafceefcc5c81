// The inner loop of every full-matrix kernel. Each lane owns a run of rows, and a step takes all lanes down
// their rows in two columns. No value moves between lanes in the loop, so it serves both layouts: a lane is
// one pair of a batch, or one block of a tile's rows.
//
// A rule is the recurrence. Its state is a few vectors ("planes") for each row, and a few carried down each
// column. It has `advance` for one cell, and `encode_` and `decode_` functions between one lane of that state
// and edges. A recording rule also needs each row's score, which `encode_row` adds up in `level`.
#if defined(RANKWISE_ALIGN_SWEEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RANKWISE_ALIGN_SWEEP_INL
#undef RANKWISE_ALIGN_SWEEP_INL
#else
#define RANKWISE_ALIGN_SWEEP_INL
#endif

#include <array>

#include "align/core/buffer.hpp"
#include "align/core/simd/absolute_rule-inl.hpp"
#include "align/core/simd/bit_rule-inl.hpp"
#include "align/core/simd/difference_rule-inl.hpp"
#include "align/core/simd/substitutions-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

template <class Rule>
constexpr bool is_absolute = Rule::recurrence == Recurrence::absolute;

template <class Rule>
struct Carries {
  Vector<typename Rule::Lane> planes[step_columns][Rule::carry_planes];
};

/// The lanes that have a cell in each column of a step. The others keep their rows as they are.
template <class Lane>
struct ActiveLanes {
  Mask<Lane> in_column[step_columns];
};
struct AllLanes {};

/// The state of all rows.
template <class Rule>
struct Rows {
  using Lane = typename Rule::Lane;
  static constexpr std::int64_t lanes = lane_count<Lane>;

  Rows(std::int64_t count, Buffer& buffer) : values(buffer.reserve<Lane>(count * Rule::row_planes * lanes)) {}

  HWY_INLINE Lane* plane(std::int64_t row, int index) const {
    return values + (row * Rule::row_planes + index) * lanes;
  }

  HWY_INLINE typename Rule::RowValues get(std::int64_t row, std::int64_t lane) const {
    typename Rule::RowValues found;
    for (int index = 0; index < Rule::row_planes; ++index) found[index] = plane(row, index)[lane];
    return found;
  }

  HWY_INLINE void set(std::int64_t row, std::int64_t lane, typename Rule::RowValues given) const {
    for (int index = 0; index < Rule::row_planes; ++index) plane(row, index)[lane] = given[index];
  }

  HWY_INLINE void set_all_lanes(std::int64_t row, typename Rule::RowValues given) const {
    for (int index = 0; index < Rule::row_planes; ++index)
      hn::Store(splat<Lane>(given[index]), Tag<Lane>(), plane(row, index));
  }

  Lane* values;
};

/// Keep a sweep in a local variable and its members inline: only then do they stay in registers.
template <class Rule, class Scores>
struct Sweep {
  using Lane = typename Rule::Lane;
  using V = Vector<Lane>;
  static constexpr std::int64_t lanes = lane_count<Lane>;
  static constexpr std::int64_t slot_size = step_columns * Rule::traced_planes * lanes;

  /// Takes the carries down through `range`, and records a slot for each row.
  template <class Active>
  HWY_INLINE void descend(Range range, Carries<Rule>& carries, const Active& active) {
    const Tag<Lane> tag;
    for (std::int64_t r = range.begin; r < range.end; ++r, next_slot += slot_size) {
      V row[Rule::row_planes];
      for (int p = 0; p < Rule::row_planes; ++p) row[p] = hn::Load(tag, rows.plane(r, p));
      const V score[step_columns] = {scores.at(r, 0), scores.at(r, 1)};
      advance(row, carries.planes[0], score[0], active, 0);
      advance(row, carries.planes[1], score[1], active, 1);
      for (int p = 0; p < Rule::row_planes; ++p) hn::Store(row[p], tag, rows.plane(r, p));
    }
  }

  template <class Active>
  HWY_INLINE void advance(V* row, V* carry, V score, const Active& active, int column) {
    if constexpr (std::is_same_v<Active, AllLanes>) {
      rule.advance(row, carry, score);
    } else {
      V before[Rule::row_planes];
      for (int p = 0; p < Rule::row_planes; ++p) before[p] = row[p];
      rule.advance(row, carry, score);
      for (int p = 0; p < Rule::row_planes; ++p)
        row[p] = hn::IfThenElse(active.in_column[column], row[p], before[p]);
    }
    if constexpr (is_absolute<Rule>) peak = hn::Max(peak, row[0]);
    for (int p = 0; p < Rule::traced_planes; ++p) {
      hn::Store(row[p], Tag<Lane>(), next_slot + (column * Rule::traced_planes + p) * lanes);
    }
  }

  Rule rule;
  Scores scores;
  V peak;  ///< under the absolute rule, each lane's highest value so far
  Rows<Rule> rows;
  Lane* next_slot;
};

template <class Rule>
Trace describe_trace(const Model& model, const typename Rule::Lane* slots, Score origin) {
  if constexpr (is_absolute<Rule>) origin -= Rule::Arithmetic::floor;
  return {.slots = reinterpret_cast<const std::byte*>(slots),
          .recurrence = Rule::recurrence,
          .lane_bytes = sizeof(typename Rule::Lane),
          .vector_bytes = vector_bytes,
          .planes = Rule::traced_planes,
          .origin = origin,
          .gap_extend = model.scoring.gap_extend};
}

/// Calls `kernel.run<Rule, Scores>()` with the fastest rule for that lane width. Rare combinations share the
/// affine rule, which keeps the number of loops down.
template <template <class, bool, bool> class Rule, class Lane, bool Records, class Kernel>
void run_on_lanes(const Model& model, Kernel& kernel) {
  using Affine = Rule<Lane, true, Records>;
  using Linear = Rule<Lane, false, Records>;
  if (model.scoring.matrix) return kernel.template run<Affine, MatrixScores<Affine>>();
  if constexpr (sizeof(Lane) <= (is_absolute<Linear> ? 2 : 1)) {
    if (model.scoring.gap_open == 0) return kernel.template run<Linear, MatchScores<Linear>>();
  }
  return kernel.template run<Affine, MatchScores<Affine>>();
}

template <template <class, bool, bool> class Rule, bool Records, class Kernel>
void run_on_width(const Model& model, int lane_bytes, Kernel& kernel) {
  if (lane_bytes == 1) return run_on_lanes<Rule, std::int8_t, Records>(model, kernel);
  if (lane_bytes == 2) return run_on_lanes<Rule, std::int16_t, Records>(model, kernel);
  return run_on_lanes<Rule, std::int32_t, Records>(model, kernel);
}

template <Recurrence Kind, bool Records, class Kernel>
void run_on_bits(Kernel& kernel) {
  using Rule = BitRule<Kind, Records>;
  return kernel.only_four_bases() ? kernel.template run<Rule, EqualBits<2>>()
                                  : kernel.template run<Rule, EqualBits<5>>();
}

/// For every mode but local.
template <bool Records, class Kernel>
void run_on_differences(const Model& model, Kernel& kernel) {
  if (model.recurrence == Recurrence::unit_bits) return run_on_bits<Recurrence::unit_bits, Records>(kernel);
  if (model.recurrence == Recurrence::edit_bits) return run_on_bits<Recurrence::edit_bits, Records>(kernel);
  run_on_width<DifferenceRule, Records>(model, model.difference_bytes, kernel);
}

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
