// A strip is eight tall vectors, row by row, so that a row is one cache line and one AVX-512 vector. A sparse
// product or a triangular solve then costs little more for eight vectors than for one.
#pragma once

#include <cstdint>

namespace rankwise::dense {

template <class T>
constexpr std::int64_t line_width = 64 / sizeof(T);

constexpr std::int64_t strip_width = line_width<double>;

struct alignas(64) Tile {
  double at[strip_width][strip_width];
};

/// `count` rows, each `stride` numbers after the last.
struct StripRows {
  std::int64_t count;
  std::int64_t stride;
};

/// sums += left' right
void add_strip_products(StripRows rows, const double* left, const double* right, Tile& sums);

/// to += from weights
void add_strip_combinations(StripRows rows, const double* from, const Tile& weights, double* to);

}  // namespace rankwise::dense
