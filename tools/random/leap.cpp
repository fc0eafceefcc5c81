#include "random/leap.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/leap.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rankwise::random::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint64_t> tag;
constexpr hn::Repartition<std::uint32_t, decltype(tag)> halves;
using Vector = hn::Vec<decltype(tag)>;

/// Of the low 32 bits of each.
HWY_INLINE Vector multiply(Vector a, Vector b) {
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
}

/// Subtracts the modulus where that leaves no less than 0. Both are below 2^63.
HWY_INLINE Vector settle(Vector value, Vector modulus) {
  const hn::RebindToSigned<decltype(tag)> signed_tag;
  const Vector less = hn::Sub(value, modulus);
  return hn::Add(less,
                 hn::And(hn::BitCast(tag, hn::BroadcastSignBit(hn::BitCast(signed_tag, less))), modulus));
}

// Long multiplication in quarters. A product of two, plus two more, still fits a lane.
void leap_pcg64(__uint128_t state, const WideLeap& scales, const WideLeap& shifts, std::uint64_t* out) {
  const auto quarter = [&](int k)
                           HWY_ATTR { return hn::Set(tag, static_cast<std::uint32_t>(state >> 32 * k)); };
  const Vector x[4] = {quarter(0), quarter(1), quarter(2), quarter(3)};
  const Vector low_half = hn::Set(tag, UINT32_MAX);
  for (std::size_t i = 0; i < leap_length; i += hn::Lanes(tag)) {
    const auto product = [&](int j, int k) HWY_ATTR { return multiply(hn::LoadU(tag, &scales[j][i]), x[k]); };
    const auto shift = [&](int j) HWY_ATTR { return hn::LoadU(tag, &shifts[j][i]); };
    const Vector first = product(0, 0) + shift(0);
    const Vector partial = product(1, 0) + shift(1) + hn::ShiftRight<32>(first);
    const Vector second = product(0, 1) + hn::And(partial, low_half);
    const Vector third = product(2, 0) + product(1, 1) + product(0, 2) + shift(2);
    const Vector fourth = (product(3, 0) + product(2, 1)) + (product(1, 2) + product(0, 3)) + shift(3);
    const Vector low = hn::Or(hn::ShiftLeft<32>(second), hn::And(first, low_half));
    const Vector high =
        (hn::ShiftRight<32>(partial) + hn::ShiftRight<32>(second)) + (third + hn::ShiftLeft<32>(fourth));

    const Vector mixed = hn::Xor(high, low);
    const Vector turn = hn::ShiftRight<58>(high);
    hn::StoreU(hn::Or(mixed >> turn, mixed << hn::And(hn::Zero(tag) - turn, hn::Set(tag, 63))), tag, out + i);
  }
}

// 2^31 is 1 modulo 2^31 - 1.
void leap_minstd(std::uint64_t state, const Leap& weights, std::uint64_t* out) {
  const Vector modulus = hn::Set(tag, minstd_modulus);
  for (std::size_t i = 0; i < leap_length; i += hn::Lanes(tag)) {
    const Vector product = multiply(hn::Set(tag, state), hn::LoadU(tag, &weights[i]));
    hn::StoreU(settle(hn::Add(hn::And(product, modulus), hn::ShiftRight<31>(product)), modulus), tag,
               out + i);
  }
}

// Each 2^32 is a modulus and a small excess, so taking out the high word's moduli shortens a value by 17
// bits.
void leap_mrg(const std::uint64_t* state, const std::array<Leap, 3>& weights, std::uint64_t modulus,
              Leap& out) {
  const Vector moduli = hn::Set(tag, modulus);
  const Vector terms[3] = {hn::Set(tag, state[0]), hn::Set(tag, state[1]), hn::Set(tag, state[2])};
  const auto shorten = [&](Vector value)
                           HWY_ATTR { return hn::Sub(value, multiply(hn::ShiftRight<32>(value), moduli)); };
  for (std::size_t i = 0; i < leap_length; i += hn::Lanes(tag)) {
    const auto product = [&](int j) HWY_ATTR { return multiply(terms[j], hn::LoadU(tag, &weights[j][i])); };
    const Vector sum = hn::Add(hn::Add(shorten(product(0)), shorten(product(1))), shorten(product(2)));
    hn::StoreU(settle(shorten(sum), moduli), tag, &out[i]);
  }
}

void combine_mrg(const std::array<Leap, 2>& components, std::uint64_t* out) {
  const Vector modulus = hn::Set(tag, mrg_moduli[0]);
  const Vector one = hn::Set(tag, 1);
  for (std::size_t i = 0; i < leap_length; i += hn::Lanes(tag)) {
    const Vector difference = hn::Sub(hn::LoadU(tag, &components[0][i]), hn::LoadU(tag, &components[1][i]));
    hn::StoreU(hn::Add(settle(hn::Add(difference, hn::Sub(modulus, one)), modulus), one), tag, out + i);
  }
}

}  // namespace rankwise::random::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::random {

HWY_EXPORT(leap_pcg64);
HWY_EXPORT(leap_minstd);
HWY_EXPORT(leap_mrg);
HWY_EXPORT(combine_mrg);

void leap_pcg64(__uint128_t state, const WideLeap& scales, const WideLeap& shifts, std::uint64_t* out) {
  HWY_DYNAMIC_DISPATCH(leap_pcg64)(state, scales, shifts, out);
}

void leap_minstd(std::uint64_t state, const Leap& weights, std::uint64_t* out) {
  HWY_DYNAMIC_DISPATCH(leap_minstd)(state, weights, out);
}

void leap_mrg(const std::uint64_t* state, const std::array<Leap, 3>& weights, std::uint64_t modulus,
              Leap& out) {
  HWY_DYNAMIC_DISPATCH(leap_mrg)(state, weights, modulus, out);
}

void combine_mrg(const std::array<Leap, 2>& components, std::uint64_t* out) {
  HWY_DYNAMIC_DISPATCH(combine_mrg)(components, out);
}

}  // namespace rankwise::random
#endif
