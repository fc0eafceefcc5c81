// Float prefix sums that are the same at any rank count and vector width, and as accurate as the serial loop.
//
// Rows form fixed blocks by their global number, as in Blelloch, Anderson and Dhulipala, "ParlayLib", 2020. A
// row's result is base + local: the sum before its block, plus the serial sum within it. The local sums are
// made in parallel, and only the blocks' totals are added in turn.
//
// While |local| is at most half of |base|, each addition rounds no worse than the serial loop's would, and
// none can overflow. From the first row at which that fails, the rest of the block is the serial loop.
#pragma once

#include <span>
#include <vector>

#include "io/buffer.hpp"
#include "scan/block_kernels.hpp"
#include "scan/carry.hpp"

namespace rankwise::scan {

/// The running sum of one column, and its work on one rank's rows of a round.
class BlockSum {
 public:
  struct State {
    double base = 0;
    double local = 0;
    bool is_serial = false;  ///< until the end of the block
  };

  /// Does all that needs no carry. `first_row` is the global number of the first of `values`.
  void prepare(std::span<double> values, std::int64_t first_row);
  /// Takes `state` past these rows, in time that goes with the number of blocks unless they turn serial.
  void carry(State& state);
  void finish();

 private:
  std::span<double> block(std::size_t index) const { return whole_.subspan(index * block_rows, block_rows); }

  std::span<double> head_;  ///< of a block that started earlier
  std::span<double> whole_;
  std::span<double> tail_;
  bool head_ends_block_ = false;
  Buffer<double> locals_;
  Buffer<double> peaks_;
  std::vector<std::optional<double>> bases_;  ///< none for a block that `carry` has finished
};

}  // namespace rankwise::scan
