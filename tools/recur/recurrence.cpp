#include "recur/recurrence.hpp"

#include <flint/fmpq_poly.h>
#include <flint/fmpz_poly.h>
#include <flint/nmod_poly.h>

#include <algorithm>
#include <bit>

namespace rankwise::recur {
namespace {

using IntegerPolynomial = FlintObject<fmpz_poly_struct, fmpz_poly_init, fmpz_poly_clear>;
using RationalPolynomial = FlintObject<fmpq_poly_struct, fmpq_poly_init, fmpq_poly_clear>;
using ResiduePolynomial = FlintObject<nmod_poly_struct, nmod_poly_init, nmod_poly_clear>;

void set_coefficient(RationalPolynomial& polynomial, std::size_t degree, const Rational& value) {
  const fmpq fraction = value.view();
  fmpq_poly_set_coeff_fmpq(polynomial, static_cast<slong>(degree), &fraction);
}

Rational coefficient_of(const RationalPolynomial& polynomial, slong degree) {
  FlintObject<fmpq, fmpq_init, fmpq_clear> value;
  fmpq_poly_get_coeff_fmpq(value, polynomial, degree);
  const fmpq* fraction = value;
  return {Integer(fmpq_numref(fraction)), Integer(fmpq_denref(fraction))};
}

/// Runs through the bits of `steps` from the highest, to raise x to that power.
template <class Square, class TimesX>
void raise_x(std::uint64_t steps, Square square, TimesX times_x) {
  for (int bit = static_cast<int>(std::bit_width(steps)) - 1; bit >= 0; --bit) {
    square();
    if ((steps >> bit & 1) != 0) times_x();
  }
}

/// Folds the terms from x^k on into the lower ones.
void reduce(std::vector<BigFloat>& polynomial, std::span<const BigFloat> weights) {
  for (; polynomial.size() > weights.size(); polynomial.pop_back()) {
    BigFloat* const lower = &polynomial.back() - weights.size();
    for (std::size_t j = 0; j < weights.size(); ++j) lower[j].add_product(polynomial.back(), weights[j]);
  }
}

/// Far beyond the range of doubles, stops the exponents before they leave that of MPFR.
void rein_in(std::vector<BigFloat>& polynomial) {
  constexpr long farthest = 1 << 24;
  std::optional<long> largest;
  for (const BigFloat& value : polynomial) largest = std::max(largest, value.exponent());
  const long excess = largest ? *largest - std::clamp(*largest, -farthest, farthest) : 0;
  for (BigFloat& value : polynomial) value.scale_by_power_of_two(-excess);
}

}  // namespace

// The generating function is numerator / denominator, whose common factors are the idle modes.
Recurrence<Rational> shortest_form(const Recurrence<Rational>& recurrence) {
  const std::size_t order = recurrence.order();
  RationalPolynomial numerator;
  RationalPolynomial denominator;
  RationalPolynomial common;
  set_coefficient(denominator, 0, Integer(-1));
  for (std::size_t j = 0; j < order; ++j) {
    set_coefficient(denominator, order - j, recurrence.weights[j]);
    set_coefficient(numerator, j, recurrence.start[j]);
  }
  fmpq_poly_mullow(numerator, numerator, denominator, static_cast<slong>(order));
  fmpq_poly_gcd(common, numerator, denominator);
  fmpq_poly_div(denominator, denominator, common);
  const Rational constant = coefficient_of(denominator, 0);
  const fmpq divisor = constant.view();
  fmpq_poly_scalar_div_fmpq(denominator, denominator, &divisor);
  fmpq_poly_neg(denominator, denominator);

  Recurrence<Rational> shortest;
  for (slong lag = static_cast<slong>(order) - fmpq_poly_degree(common); lag > 0; --lag) {
    shortest.weights.push_back(coefficient_of(denominator, lag));
    shortest.start.push_back(recurrence.start[shortest.start.size()]);
  }
  return shortest;
}

std::vector<ulong> jump_weights(const Residues& ring, std::span<const ulong> weights, std::uint64_t steps) {
  const ulong modulus = ring.modulus().n;
  std::vector<ulong> jump(weights.size());
  if (modulus == 1) return jump;
  const auto order = std::ssize(weights);
  ResiduePolynomial characteristic(modulus);
  ResiduePolynomial power(modulus);
  nmod_poly_set_coeff_ui(characteristic, order, 1);
  for (slong j = 0; j < order; ++j)
    nmod_poly_set_coeff_ui(characteristic, j, nmod_neg(weights[j], ring.modulus()));
  nmod_poly_set_coeff_ui(power, 1, 1);
  nmod_poly_rem(power, power, characteristic);
  nmod_poly_powmod_ui_binexp(power, power, steps, characteristic);
  for (slong j = 0; j < order; ++j) jump[j] = nmod_poly_get_coeff_ui(power, j);
  return jump;
}

std::vector<Integer> jump_weights(Integers /*ring*/, std::span<const Integer> weights, std::uint64_t steps) {
  const auto order = std::ssize(weights);
  IntegerPolynomial characteristic;
  IntegerPolynomial power;
  fmpz_poly_set_coeff_si(characteristic, order, 1);
  for (slong j = 0; j < order; ++j) fmpz_poly_set_coeff_fmpz(characteristic, j, (0 - weights[j]).get());
  fmpz_poly_one(power);
  const auto square = [&] {
    fmpz_poly_sqr(power, power);
    fmpz_poly_rem(power, power, characteristic);
  };
  const auto times_x = [&] {
    fmpz_poly_shift_left(power, power, 1);
    fmpz_poly_rem(power, power, characteristic);
  };
  raise_x(steps, square, times_x);
  std::vector<Integer> jump(order);
  for (slong j = 0; j < order; ++j) fmpz_poly_get_coeff_fmpz(jump[j].get(), power, j);
  return jump;
}

void lengthen_jump(std::vector<BigFloat>& jump, std::span<const BigFloat> weights) {
  jump.insert(jump.begin(), weights[0].like(0));
  reduce(jump, weights);
}

std::vector<BigFloat> jump_weights(std::span<const BigFloat> weights, std::uint64_t steps) {
  const std::size_t order = weights.size();
  std::vector<BigFloat> jump(order, weights[0].like(0));
  jump[0] = weights[0].like(1);
  const auto square = [&] {
    std::vector<BigFloat> product(2 * order - 1, weights[0].like(0));
    for (std::size_t i = 0; i < order; ++i) {
      for (std::size_t j = 0; j < order && jump[i].exponent(); ++j)
        product[i + j].add_product(jump[i], jump[j]);
    }
    reduce(product, weights);
    rein_in(product);
    jump = product;
  };
  raise_x(steps, square, [&] { lengthen_jump(jump, weights); });
  return jump;
}

int usual_bits(std::size_t order) {
  return 64 * (order <= 64 ? 3 + std::min(static_cast<int>(order), 16) : 6);
}

std::vector<BigFloat> to_big_floats(std::span<const Rational> values, int bits) {
  std::vector<BigFloat> floats;
  for (const Rational& value : values) floats.emplace_back(value, bits);
  return floats;
}

}  // namespace rankwise::recur
