// The serial loop of a float recurrence, alone or on many blocks side by side. Both add the oldest term first
// and the forcing last, as a transposed direct-form filter does, and give the same bits.
#pragma once

#include <span>

namespace rankwise::recur {

constexpr int block_terms = 1024;

struct Block {
  double* terms;  ///< the forcing, until it is replaced with the terms
  double* state;  ///< the k terms before the block, until they are replaced with its last k
};

void run_block(std::span<const double> weights, Block block, std::size_t length);

/// For blocks of `block_terms`. Unless `keeps_terms`, only the states change.
void run_blocks(std::span<const double> weights, std::span<const Block> blocks, bool keeps_terms);

}  // namespace rankwise::recur
