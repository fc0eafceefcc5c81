// A linear generator's next values all at once: each is a fixed combination of the state, so no vector lane
// waits for another.
#pragma once

#include <array>
#include <cstdint>

namespace rankwise::random {

constexpr int leap_length = 256;
struct alignas(64) Leap : std::array<std::uint64_t, leap_length> {};

constexpr std::uint64_t minstd_modulus = (1ULL << 31) - 1;
constexpr std::array<std::uint64_t, 2> mrg_moduli{(1ULL << 32) - 209, (1ULL << 32) - 22853};

/// Numbers of 128 bits, as their four quarters from the lowest.
using WideLeap = std::array<Leap, 4>;

/// out[i] is PCG's output for the state scales[i] * state + shifts[i].
void leap_pcg64(__uint128_t state, const WideLeap& scales, const WideLeap& shifts, std::uint64_t* out);

/// out[i] = state * weights[i], modulo `minstd_modulus`.
void leap_minstd(std::uint64_t state, const Leap& weights, std::uint64_t* out);

/// out[i] is the sum of state[j] * weights[j][i], modulo one of `mrg_moduli`.
void leap_mrg(const std::uint64_t* state, const std::array<Leap, 3>& weights, std::uint64_t modulus,
              Leap& out);

/// The difference of the two components, from 1 to the first modulus.
void combine_mrg(const std::array<Leap, 2>& components, std::uint64_t* out);

}  // namespace rankwise::random
