#pragma once

#include <cstdint>
#include <span>

#include "exact/flint.hpp"

namespace rankwise {

/// Arithmetic modulo any number below 2^64, without division.
class Residues {
 public:
  using Value = ulong;

  explicit Residues(std::uint64_t modulus) { nmod_init(&modulus_, modulus); }

  const nmod_t& modulus() const { return modulus_; }
  Value one() const { return 1 % modulus_.n; }
  Value add(Value a, Value b) const { return nmod_add(a, b, modulus_); }
  Value multiply(Value a, Value b) const { return nmod_mul(a, b, modulus_); }

  /// `start` plus the sum of a[i] * b[i] over all of `a`, with one reduction at the end.
  Value dot(std::span<const Value> a, const Value* b, __uint128_t start) const {
    Value carries = 0;
    const auto product = [&](std::size_t i) { return __uint128_t{a[i]} * b[i]; };
    const auto add_up = [&](__uint128_t term) {
      carries += __builtin_add_overflow(start, term, &start) ? 1 : 0;
    };
    std::size_t i = 0;
    if (modulus_.norm > 0) {  // below 2^63, four products cannot carry
      for (; i + 4 <= a.size(); i += 4)
        add_up((product(i) + product(i + 1)) + (product(i + 2) + product(i + 3)));
    }
    for (; i < a.size(); ++i) add_up(product(i));
    auto high = static_cast<Value>(start >> 64);
    if (carries > 0 || high >= modulus_.n) high = reduce(carries, high);
    return reduce(high, static_cast<Value>(start));
  }

 private:
  /// `high` is below the modulus.
  Value reduce(Value high, Value low) const {
    Value residue = 0;
    NMOD_RED2(residue, high, low, modulus_);
    return residue;
  }

  nmod_t modulus_{};
};

}  // namespace rankwise
