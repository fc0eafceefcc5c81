#include "random/distributions.hpp"

#include <array>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/distributions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rankwise::random::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, padding> tag;
constexpr hn::RebindToUnsigned<decltype(tag)> words;
using Vector = hn::Vec<decltype(tag)>;
using Words = hn::Vec<decltype(words)>;

HWY_INLINE Vector all(double value) { return hn::Set(tag, value); }

/// For values below 2^52, which then are the fraction of a double just above 2^52.
HWY_INLINE Vector to_double(Words value) {
  return hn::Sub(hn::Or(hn::BitCast(tag, value), all(0x1p52)), all(0x1p52));
}

/// The constant term comes first.
template <std::size_t Size>
HWY_INLINE Vector polynomial(const std::array<double, Size>& coefficients, Vector x) {
  Vector value = all(coefficients.back());
#pragma GCC unroll 16
  for (std::size_t k = Size - 1; k > 0; --k) value = hn::Add(hn::Mul(value, x), all(coefficients[k - 1]));
  return value;
}

void to_uniform(std::span<const std::uint64_t> draws, UniformScale scale, double* values) {
  const bool is_narrow = scale.range <= 0x1p52;
  const Vector factor = all(scale.by_reciprocal ? 1 / scale.range : scale.range);
  for (std::size_t i = 0; i < draws.size(); i += hn::Lanes(tag)) {
    const Words bits = hn::ShiftRightSame(hn::LoadU(words, &draws[i]), scale.shift);
    const Vector value = is_narrow ? to_double(bits)
                                   : hn::Add(hn::Mul(to_double(hn::ShiftRight<32>(bits)), all(0x1p32)),
                                             to_double(hn::And(bits, hn::Set(words, UINT32_MAX))));
    const Vector uniform = scale.by_reciprocal ? hn::Mul(value, factor) : hn::Div(value, factor);
    hn::StoreU(hn::Min(uniform, all(1 - 0x1p-53)), tag, values + i);
  }
}

/// Of a positive normal number m * 2^e with m near 1, by the series of 2 artanh((m - 1) / (m + 1)).
HWY_INLINE Vector logarithm(Vector x) {
  static constexpr std::array<double, 11> series{2.0,      2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9, 2.0 / 11,
                                                 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21};
  const Words biased = hn::ShiftRight<52>(hn::BitCast(words, hn::Mul(x, all(std::numbers::sqrt2))));
  const Vector m = hn::Mul(x, hn::BitCast(tag, hn::ShiftLeft<52>(hn::Sub(hn::Set(words, 2046), biased))));
  const Vector s = hn::Div(hn::Sub(m, all(1)), hn::Add(m, all(1)));
  const Vector exponent = hn::Sub(to_double(biased), all(1023));
  return hn::Add(hn::Mul(exponent, all(std::numbers::ln2)), hn::Mul(s, polynomial(series, hn::Mul(s, s))));
}

struct Ratio {
  std::array<double, 8> numerator;
  std::array<double, 8> denominator;

  HWY_INLINE Vector operator()(Vector x) const {
    return hn::Div(polynomial(numerator, x), polynomial(denominator, x));
  }
};

// The inverse of the distribution function, to 16 digits (Wichura, "Algorithm AS 241: the percentage points
// of the normal distribution", 1988).
constexpr Ratio centre{
    {3.3871328727963666080, 1.3314166789178437745e2, 1.9715909503065514427e3, 1.3731693765509461125e4,
     4.5921953931549871457e4, 6.7265770927008700853e4, 3.3430575583588128105e4, 2.5090809287301226727e3},
    {1, 4.2313330701600911252e1, 6.8718700749205790830e2, 5.3941960214247511077e3, 2.1213794301586595867e4,
     3.9307895800092710610e4, 2.8729085735721942674e4, 5.2264952788528545610e3}};
constexpr Ratio near_tail{
    {1.42343711074968357734, 4.63033784615654529590, 5.76949722146069140550, 3.64784832476320460504,
     1.27045825245236838258, 2.41780725177450611770e-1, 2.27238449892691845833e-2, 7.74545014278341407640e-4},
    {1, 2.05319162663775882187, 1.67638483018380384940, 6.89767334985100004550e-1, 1.48103976427480074590e-1,
     1.51986665636164571966e-2, 5.47593808499534494600e-4, 1.05075007164441684324e-9}};
constexpr Ratio far_tail{{6.65790464350110377720, 5.46378491116411436990, 1.78482653991729133580,
                          2.96560571828504891230e-1, 2.65321895265761230930e-2, 1.24266094738807843860e-3,
                          2.71155556874348757815e-5, 2.01033439929228813265e-7},
                         {1, 5.99832206555887937690e-1, 1.36929880922735805310e-1, 1.48753612908506148525e-2,
                          7.86869131145613259100e-4, 1.84631831751005468180e-5, 1.42151175831644588870e-7,
                          2.04426310338993978564e-15}};

void to_normal(std::span<double> values, double least) {
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(tag)) {
    const Vector p = hn::Max(hn::LoadU(tag, &values[i]), all(least));
    const Vector q = hn::Sub(p, all(0.5));
    const Vector r = hn::Sqrt(hn::Neg(logarithm(hn::Min(p, hn::Sub(all(1), p)))));
    Vector tail = near_tail(hn::Sub(r, all(1.6)));
    if (const auto is_far = hn::Gt(r, all(5)); !hn::AllFalse(tag, is_far)) {
      tail = hn::IfThenElse(is_far, far_tail(hn::Sub(r, all(5))), tail);
    }
    const Vector central = hn::Mul(q, centre(hn::Sub(all(0.180625), hn::Mul(q, q))));
    hn::StoreU(hn::IfThenElse(hn::Le(hn::Abs(q), all(0.425)), central, hn::CopySign(tail, q)), tag,
               &values[i]);
  }
}

/// The Taylor series in x^2 of cos x, for a `first_degree` of 0, or of (sin x) / x for 1.
constexpr std::array<double, 9> taylor_series(int first_degree) {
  std::array<double, 9> series{1};
  for (int k = 1, degree = first_degree + 2; k < 9; ++k, degree += 2)
    series[k] = -series[k - 1] / (degree * (degree - 1));
  return series;
}

// The angle is a whole number of quarter turns, and at most an eighth of a turn more or less.
void to_disc(std::span<double> x, std::span<double> y) {
  static constexpr auto cosine_series = taylor_series(0);
  static constexpr auto sine_series = taylor_series(1);
  for (std::size_t i = 0; i < x.size(); i += hn::Lanes(tag)) {
    const Vector radius = hn::Sqrt(hn::LoadU(tag, &x[i]));
    const Vector angle = hn::Mul(hn::LoadU(tag, &y[i]), all(4));
    const Vector rounded = hn::Add(angle, all(0x1p52));
    const Vector rest = hn::Mul(hn::Sub(angle, hn::Sub(rounded, all(0x1p52))), all(std::numbers::pi / 2));
    const Vector cosine = polynomial(cosine_series, hn::Mul(rest, rest));
    const Vector sine = hn::Mul(rest, polynomial(sine_series, hn::Mul(rest, rest)));

    const Words quarters = hn::BitCast(words, rounded);
    const auto is_odd = hn::RebindMask(tag, hn::TestBit(quarters, hn::Set(words, 1)));
    const Vector sign = hn::BitCast(tag, hn::ShiftLeft<63>(hn::ShiftRight<1>(quarters)));
    hn::StoreU(hn::Mul(hn::Xor(radius, sign), hn::IfThenElse(is_odd, hn::Neg(sine), cosine)), tag, &x[i]);
    hn::StoreU(hn::Mul(hn::Xor(radius, sign), hn::IfThenElse(is_odd, cosine, sine)), tag, &y[i]);
  }
}

}  // namespace rankwise::random::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::random {

HWY_EXPORT(to_uniform);
HWY_EXPORT(to_normal);
HWY_EXPORT(to_disc);

void to_uniform(std::span<const std::uint64_t> draws, UniformScale scale, double* values) {
  HWY_DYNAMIC_DISPATCH(to_uniform)(draws, scale, values);
}

void to_normal(std::span<double> values, double least) { HWY_DYNAMIC_DISPATCH(to_normal)(values, least); }

void to_disc(std::span<double> x, std::span<double> y) { HWY_DYNAMIC_DISPATCH(to_disc)(x, y); }

}  // namespace rankwise::random
#endif
