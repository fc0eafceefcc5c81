#include "recur/far_term.hpp"

#include <algorithm>
#include <bit>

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

// Terms grow either as a power of the index, by under a word for each root, or exponentially. So jumps are
// doubled until their size shows which.
void check_size_of_term(const Recurrence<Integer>& recurrence, std::uint64_t index) {
  const auto exponential_from = 1024 + 128 * static_cast<std::int64_t>(recurrence.order());
  for (std::uint64_t steps = 64; steps <= index / 2 && recurrence.order() > 0; steps *= 4) {
    std::int64_t bits = 0;
    for (const Integer& weight : jump_weights(Integers(), recurrence.weights, steps))
      bits = std::max(bits, weight.bits());
    if (bits >= exponential_from) {
      const double growth = static_cast<double>(bits) / static_cast<double>(steps);
      return refuse_unless_it_fits(growth * static_cast<double>(index), "term " + std::to_string(index));
    }
    if (steps > index / 8) return;
  }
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

double far_term(const Recurrence<double>& recurrence, std::uint64_t index) {
  const Recurrence<Rational> shortest = shortest_form(converted<Rational>(recurrence, Rational::of_double));
  if (shortest.order() == 0) return 0;
  const std::vector<BigFloat> jump = jump_weights(to_big_floats(shortest.weights), index);
  const std::vector<BigFloat> start = to_big_floats(shortest.start);
  BigFloat term = start[0].like(0);
  for (std::size_t j = 0; j < start.size(); ++j) term.add_product(jump[j], start[j]);
  return term.to_double();
}

}  // namespace rankwise::recur
