// f_i = c_1 f_(i-1) + ... + c_k f_(i-k), and the jump along it. A power of the companion matrix is a
// polynomial in that matrix, namely x^n modulo the characteristic polynomial. So f_(i+n) is a combination of
// f_i to f_(i+k-1), whose k weights take O(log n) products of polynomials to find (Fiduccia, "An efficient
// formula for linear recurrences", 1985).
#pragma once

#include <vector>

#include "exact/big_float.hpp"
#include "exact/residues.hpp"

namespace rankwise::recur {

template <class T>
struct Recurrence {
  std::vector<T> weights;  ///< c_k down to c_1, so that they line up with consecutive terms
  std::vector<T> start;    ///< f_0 to f_(k-1)

  std::size_t order() const { return weights.size(); }
};

/// Exact arithmetic in the shape of `Residues`.
struct Integers {
  using Value = Integer;

  static Value add(const Value& a, const Value& b) { return a + b; }
  static Value dot(std::span<const Value> a, const Value* b, Value start) {
    for (const Value& factor : a) fmpz_addmul(start.get(), factor.get(), (b++)->get());
    return start;
  }
};

/// The recurrence of lowest order with the same terms, which lacks the modes that the start does not excite.
Recurrence<Rational> shortest_form(const Recurrence<Rational>& recurrence);

/// Turns the weights for a jump of n into those for n + 1.
void lengthen_jump(std::vector<BigFloat>& jump, std::span<const BigFloat> weights);

/// The weights for a jump of `steps`.
std::vector<ulong> jump_weights(const Residues& ring, std::span<const ulong> weights, std::uint64_t steps);
std::vector<Integer> jump_weights(Integers ring, std::span<const Integer> weights, std::uint64_t steps);
/// Where they are too large or small for any double, only their ratios are right.
std::vector<BigFloat> jump_weights(std::span<const BigFloat> weights, std::uint64_t steps);

/// Precise enough for jumps to give doubles, though nearly equal roots may each cost a word.
int usual_bits(std::size_t order);

std::vector<BigFloat> to_big_floats(std::span<const Rational> values, int bits);

}  // namespace rankwise::recur
