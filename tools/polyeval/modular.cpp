// Modulo M. Each rank gets its first power of x from a product scan, and the partial sums are reduced at the
// end.
//
// The local rule takes baby steps and giant steps (Paterson and Stockmeyer, "On the number of nonscalar
// multiplications necessary to evaluate polynomials", 1973): a run of coefficients is a dot product with a
// table of powers, which needs one reduction in place of one for each term.
#include "exact/residues.hpp"
#include "polyeval/evaluator.hpp"
#include "rankwise/scan.hpp"
// After FLINT's main header:
#include <flint/nmod_poly.h>

#include <array>
#include <cmath>

namespace rankwise::polyeval {
namespace {

using Terms = std::span<const ulong>;

ulong value_at(const Residues& ring, Terms coefficients, ulong x) {
  constexpr std::size_t longest_run = 256;
  const std::size_t run = std::min(longest_run, static_cast<std::size_t>(std::sqrt(coefficients.size())) + 1);
  std::array<ulong, longest_run + 1> powers;
  powers[0] = ring.one();
  powers[1] = x;
  for (std::size_t k = 2; k <= run; ++k) powers[k] = ring.multiply(powers[k / 2], powers[k - k / 2]);
  std::size_t first = coefficients.size() / run * run;
  ulong value = ring.dot(coefficients.subspan(first), powers.data(), 0);
  while (first > 0) {
    first -= run;
    value = ring.dot(coefficients.subspan(first, run), powers.data(), __uint128_t{value} * powers[run]);
  }
  return value;
}

/// Replaces each point with the value there.
void evaluate_in_place(const Residues& ring, Terms coefficients, std::span<ulong> points) {
  constexpr std::size_t quasi_linear_from = 1 << 14;
  if (std::min(coefficients.size(), points.size()) < quasi_linear_from || ring.modulus().n == 1) {
    for (ulong& x : points) x = value_at(ring, coefficients, x);
    return;
  }
  const std::vector<ulong> copy(points.begin(), points.end());
  _nmod_poly_evaluate_nmod_vec_fast(points.data(), coefficients.data(), std::ssize(coefficients), copy.data(),
                                    std::ssize(copy), ring.modulus());
}

class ModularEvaluator final : public Evaluator {
 public:
  ModularEvaluator(const Communicator& comm, const Residues& ring, Terms points)
      : comm_(comm),
        ring_(ring),
        product_{points.size(), ModularProduct(ring.modulus().n)},
        points_(points.begin(), points.end()),
        powers_(product_.identity()),
        sums_(points.size()) {}

  void add(NumberColumn coefficients) override {
    const std::vector<ulong> own_powers = power(points_, coefficients.size(), product_);
    const std::vector<ulong> first_powers = product_(powers_, exclusive_scan(comm_, own_powers, product_));
    std::vector<ulong> values = points_;
    evaluate_in_place(ring_, residues_in(coefficients), values);
    for (std::size_t k = 0; k < sums_.size(); ++k)
      sums_[k] = ring_.add(sums_[k], ring_.multiply(values[k], first_powers[k]));
    powers_ = product_(first_powers, own_powers);
    broadcast(comm_, powers_, comm_.size() - 1);
  }

  Batch finish() override {
    const Elementwise<ModularSum> sum{sums_.size(), ModularSum(ring_.modulus().n)};
    const std::vector<ulong> values = all_reduce(comm_, sums_, sum);
    return to_batch(comm_.is_root() ? NumberColumn{{values.begin(), values.end()}, {}} : NumberColumn());
  }

 private:
  const Communicator& comm_;
  Residues ring_;
  Elementwise<ModularProduct> product_;
  std::vector<ulong> points_;
  std::vector<ulong> powers_;  ///< at which the next round starts
  std::vector<ulong> sums_;    ///< of this rank's terms
};

class ModularArithmetic final : public Arithmetic {
 public:
  explicit ModularArithmetic(std::uint64_t modulus) : ring_(modulus) {}

  std::unique_ptr<Evaluator> start(const Communicator& comm, NumberColumn points) const override {
    return std::make_unique<ModularEvaluator>(comm, ring_, residues_in(points));
  }

  void hold(NumberColumn coefficients) override {
    coefficients_.assign(coefficients.integers.begin(), coefficients.integers.end());
  }

  Batch evaluate(NumberColumn points) const override {
    evaluate_in_place(ring_, coefficients_, residues_in(points));
    return to_batch(std::move(points));
  }

  std::int64_t points_at_once() const override {
    return std::max(Arithmetic::points_at_once(), std::ssize(coefficients_));
  }

 private:
  Residues ring_;
  std::vector<ulong> coefficients_;
};

}  // namespace

std::unique_ptr<Arithmetic> modular_arithmetic(std::uint64_t modulus) {
  return std::make_unique<ModularArithmetic>(modulus);
}

}  // namespace rankwise::polyeval
