#include "scan/block_sum.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rankwise::scan {
namespace {

using State = BlockSum::State;

/// False for NaN too.
bool is_small_beside(double local, double base) {
  return std::abs(local) <= std::abs(base) / 2 && std::abs(base) <= std::numeric_limits<double>::max() / 2;
}

/// The definition, row by row, for rows within one block.
State add_rows(State state, std::span<double> values) {
  std::size_t row = 0;
  for (; !state.is_serial && row < values.size(); ++row) {
    const double local = state.local + values[row];
    if (!is_small_beside(local, state.base)) {
      state = {state.base + state.local, 0, true};
      break;
    }
    state.local = local;
    values[row] = state.base + local;
  }
  for (double& value : values.subspan(row)) value = state.base += value;
  return state;
}

State end_block(State state) { return {state.base + state.local, 0, false}; }

}  // namespace

void BlockSum::prepare(std::span<double> values, std::int64_t first_row) {
  const std::size_t to_boundary =
      (block_rows - static_cast<std::size_t>(first_row) % block_rows) % block_rows;
  head_ = values.first(std::min(to_boundary, values.size()));
  head_ends_block_ = to_boundary > 0 && head_.size() == to_boundary;
  const std::size_t blocks = (values.size() - head_.size()) / block_rows;
  whole_ = values.subspan(head_.size(), blocks * block_rows);
  tail_ = values.subspan(head_.size() + whole_.size());
  locals_.resize(whole_.size());
  peaks_.resize(blocks);
  sum_within_blocks(whole_, locals_, peaks_);
}

void BlockSum::carry(State& state) {
  state = add_rows(state, head_);
  if (head_ends_block_) state = end_block(state);
  bases_.assign(peaks_.size(), std::nullopt);
  for (std::size_t index = 0; index < bases_.size(); ++index) {
    const double total = locals_[(index + 1) * block_rows - 1];
    if (is_small_beside(peaks_[index], state.base) && !std::isnan(total)) {
      bases_[index] = state.base;
      state.base += total;
    } else {
      state = end_block(add_rows(state, block(index)));
    }
  }
  state = add_rows(state, tail_);
}

void BlockSum::finish() {
  for (std::size_t index = 0; index < bases_.size(); ++index) {
    if (bases_[index]) add_base(*bases_[index], &locals_[index * block_rows], block(index).data());
  }
}

}  // namespace rankwise::scan
