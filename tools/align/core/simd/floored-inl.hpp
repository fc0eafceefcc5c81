#if defined(RANKWISE_ALIGN_FLOORED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RANKWISE_ALIGN_FLOORED_INL
#undef RANKWISE_ALIGN_FLOORED_INL
#else
#define RANKWISE_ALIGN_FLOORED_INL
#endif

#include <limits>

#include "align/core/scoring.hpp"
#include "align/core/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

/// The arithmetic of local alignment. A lane's lowest value stands for the floor, so saturation applies the
/// floor for nothing. A score that is too high sticks at the ceiling, where the kernel sees it and the work
/// is repeated in wider lanes. 32-bit lanes do not saturate, and are used only where they cannot overflow.
template <class Lane>
struct Floored {
  static constexpr bool saturates = sizeof(Lane) < 4;
  static constexpr Lane floor = saturates ? std::numeric_limits<Lane>::min() : 0;
  static constexpr Lane ceiling = std::numeric_limits<Lane>::max();

  static Lane encode(Score above_floor) { return static_cast<Lane>(std::max<Score>(above_floor, 0) + floor); }

  static HWY_INLINE Vector<Lane> add(Vector<Lane> a, Vector<Lane> b) {
    if constexpr (saturates) {
      return hn::SaturatedAdd(a, b);
    } else {
      return hn::Max(hn::Add(a, b), splat<Lane>(floor));
    }
  }

  /// For gaps, which may fall below the floor without harm.
  static HWY_INLINE Vector<Lane> subtract(Vector<Lane> a, Vector<Lane> b) {
    if constexpr (saturates) {
      return hn::SaturatedSub(a, b);
    } else {
      return hn::Sub(a, b);
    }
  }
};

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
