// Generators whose step is an affine map or a matrix. A power of that operator jumps any distance in O(log n)
// steps, so each rank can start at its own part of one serial stream (Brown, "Random number generation with
// arbitrary strides", 1994).
#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace rankwise::random {

/// How a draw becomes a uniform number below 1: its bits above `shift`, over `range`.
struct UniformScale {
  int shift = 0;
  double range = 1;
  bool by_reciprocal = false;  ///< as the engine's reference does it, which can differ in the last bit
};

class Engine {
 public:
  virtual ~Engine() = default;

  virtual UniformScale scale() const = 0;
  virtual void skip(__uint128_t draws) = 0;
  virtual void draw(std::span<std::uint64_t> draws) = 0;
};

/// XSL-RR 128/64 (O'Neill, "PCG: a family of simple fast space-efficient statistically good algorithms for
/// random number generation", 2014).
std::unique_ptr<Engine> make_pcg64(std::uint64_t seed, std::uint64_t stream);

/// L'Ecuyer, "Good parameters and implementations for combined multiple recursive random number generators",
/// 1999. Streams start 2^127 draws apart. Throws `bad_input` for a seed that is no state.
std::unique_ptr<Engine> make_mrg32k3a(std::uint64_t seed, std::uint64_t stream);

/// std::minstd_rand.
std::unique_ptr<Engine> make_minstd(std::uint64_t seed);

/// x -> (multiplier * x + increment) mod modulus, for a modulus from 2 to 2^64.
std::unique_ptr<Engine> make_lcg(std::uint64_t seed, std::uint64_t multiplier, std::uint64_t increment,
                                 __uint128_t modulus);

}  // namespace rankwise::random
