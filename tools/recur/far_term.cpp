#include "recur/far_term.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "rankwise/error.hpp"

namespace rankwise::recur {
namespace {

template <class To, class From, class Convert>
Recurrence<To> converted(const Recurrence<From>& recurrence, Convert convert) {
  Recurrence<To> result;
  std::ranges::transform(recurrence.weights, std::back_inserter(result.weights), convert);
  std::ranges::transform(recurrence.start, std::back_inserter(result.start), convert);
  return result;
}

/// Order 2 needs half the products of a general jump, through the sequences U and V of Lucas ("Théorie des
/// fonctions numériques simplement périodiques", 1878) for the polynomial x^2 - px + q.
Integer lucas_term(const Recurrence<Integer>& recurrence, std::uint64_t index) {
  const Integer& p = recurrence.weights[1];
  const Integer q = 0 - recurrence.weights[0];
  const Integer discriminant = p * p - 4 * q;
  Integer u = 0;
  Integer v = 2;
  Integer q_power = 1;
  for (int bit = static_cast<int>(std::bit_width(index)) - 1; bit > 0; --bit) {
    u = u * v;
    v = v * v - 2 * q_power;
    q_power = q_power * q_power;
    if ((index >> bit & 1) == 0) continue;
    std::tie(u, v) = std::pair((p * u + v).half(), (discriminant * u + p * v).half());
    q_power = q_power * q;
  }
  // With n half the index, and counting from f_1 if it is odd: f_2n = f_n V_n - q^n f_0.
  const std::vector<Integer>& start = recurrence.start;
  const Integer& first = start[index % 2];
  const Integer second = index % 2 == 0 ? start[1] : p * start[1] - q * start[0];
  return (second * u + first * (v - p * u).half()) * v - q_power * first;
}

}  // namespace

Recurrence<Integer> shortest_form(const Recurrence<Integer>& recurrence) {
  const auto shortest =
      shortest_form(converted<Rational>(recurrence, [](const Integer& value) { return Rational(value); }));
  return converted<Integer>(shortest, &Rational::numerator);
}

// The sum of the m-th powers of the roots is at most k times that of the largest root, which sets the growth.
// These sums obey the recurrence (Newton's identities), and stay below k only if no root lies outside the
// unit circle.
void check_size_of_term(const Recurrence<Integer>& recurrence, std::uint64_t index) {
  const std::size_t order = recurrence.order();
  std::vector<std::size_t> lags;
  for (std::size_t lag = 1; lag <= order; ++lag) {
    if (recurrence.weights[order - lag] != 0) lags.push_back(lag);
  }
  double growth = 0;
  std::vector<Integer> sums(1);
  for (std::size_t m = 1; m <= std::min<std::uint64_t>(index, 1024 + 64 * order) && sums.back().bits() < 400;
       ++m) {
    Integer sum;
    for (const std::size_t lag : lags) {
      if (lag > m) break;
      const Integer& weight = recurrence.weights[order - lag];
      lag < m ? fmpz_addmul(sum.get(), weight.get(), sums[m - lag].get())
              : fmpz_addmul_ui(sum.get(), weight.get(), m);
    }
    growth = std::max(growth, (sum.log2() - std::log2(order + 1)) / static_cast<double>(m));
    sums.push_back(std::move(sum));
  }
  refuse_unless_it_fits(growth * static_cast<double>(index), "term " + std::to_string(index),
                        order > 2 ? order : 1);
}

Integer far_term(const Recurrence<Integer>& recurrence, std::uint64_t index) {
  const Recurrence<Integer> shortest = shortest_form(recurrence);
  check_size_of_term(shortest, index);
  if (shortest.order() == 0) return 0;
  if (shortest.order() == 2) return lucas_term(shortest, index);
  return Integers::dot(jump_weights(Integers(), shortest.weights, index), shortest.start.data(), 0);
}

ulong far_term(const Residues& ring, const Recurrence<ulong>& recurrence, std::uint64_t index) {
  return ring.dot(jump_weights(ring, recurrence.weights, index), recurrence.start.data(), 0);
}

// The weights of the jump may cancel, which shows in the sum, and then calls for more bits.
double far_term(const Recurrence<Rational>& recurrence, std::uint64_t index) {
  constexpr int most_bits = 1 << 17;
  constexpr long below_any_double = -1080;
  const Recurrence<Rational> shortest = shortest_form(recurrence);
  if (shortest.order() == 0) return 0;
  const int usual = usual_bits(shortest.order());
  for (int bits = usual; bits <= most_bits; bits *= 4) {
    const std::vector<BigFloat> jump = jump_weights(to_big_floats(shortest.weights, bits), index);
    const std::vector<BigFloat> start = to_big_floats(shortest.start, bits);
    BigFloat term = start[0].like(0);
    std::optional<long> largest_weight;
    std::optional<long> largest_start;
    for (std::size_t j = 0; j < start.size(); ++j) {
      term.add_product(jump[j], start[j]);
      largest_weight = std::max(largest_weight, jump[j].exponent());
      largest_start = std::max(largest_start, start[j].exponent());
    }
    if (!largest_weight) return 0;
    const long trusted_from = *largest_weight + *largest_start - (bits - usual) - 64;
    if (term.exponent() >= trusted_from || trusted_from < below_any_double) return term.to_double();
  }
  throw bad_input("term " + std::to_string(index) +
                  " is lost to cancellation among far larger ones; use --count");
}

}  // namespace rankwise::recur
