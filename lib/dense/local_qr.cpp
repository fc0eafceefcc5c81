#include "dense/local_qr.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rankwise/error.hpp"

namespace rankwise::dense {
namespace {

/// A wide block is lower, to stay in the second cache.
std::int64_t block_rows_for(std::int64_t columns) {
  return columns <= 192 ? best_block_rows() : columns <= 8192 ? 256 : 2 * row_multiple;
}

}  // namespace

// The stride keeps a slab's columns in different sets of the cache. A chain is long enough that factoring its
// triangle again adds a few percent.
LocalQr::LocalQr(std::int64_t columns, bool keeps_q)
    : columns_(columns),
      keeps_q_(keeps_q),
      block_rows_(block_rows_for(columns)),
      stride_(block_rows_ + 8),
      chain_length_(std::max<std::int64_t>(8, 32 * columns / block_rows_)),
      chain_(columns),
      current_{allocate_block(), stride_},
      largest_(columns) {}

double* LocalQr::allocate_block() {
  constexpr std::size_t values_at_once = 4 << 20;
  const std::size_t size = stride_ * round_up(columns_, panel_width);
  if (unused_memory_.size() < size) {
    const std::size_t blocks = memory_.empty() ? 1 : 1 + values_at_once / size;
    unused_memory_ = memory_.emplace_back(size * blocks);
  }
  return std::exchange(unused_memory_, unused_memory_.subspan(size)).data();
}

void LocalQr::add_rows(const Columns& columns, std::int64_t count) {
  for (std::int64_t first = 0; first < count;) {
    const std::int64_t rows = std::min(count - first, block_rows_ - current_.rows);
    for (std::int64_t j = 0; j < columns_; ++j) {
      largest_[j] =
          std::max(largest_[j], copy_column(columns[j] + first, rows, current_.column(j) + current_.rows));
    }
    first += rows;
    current_.rows += rows;
    if (current_.rows == block_rows_) fold_block();
  }
}

void LocalQr::fold_block() {
  if (!std::ranges::all_of(largest_, [](double size) { return std::isfinite(size); })) throw overflow_in_r();
  if (folded_ > 0 && folded_ % chain_length_ == 0) end_chain();
  for (std::int64_t j = 0; j < round_up(columns_, panel_width); ++j) {
    std::fill(current_.column(j) + (j < columns_ ? current_.rows : 0),
              current_.column(j) + round_up(current_.rows, row_multiple), 0);
  }
  chain_.fold(current_, largest_);
  ++folded_;
  std::ranges::fill(largest_, 0);
  if (keeps_q_) blocks_.push_back(std::exchange(current_, {allocate_block(), stride_}));
  current_.rows = 0;
}

void LocalQr::end_chain() {
  if (!triangles_) triangles_ = std::make_unique<LocalQr>(columns_, keeps_q_);
  const Matrix triangle = chain_.take_triangle();
  triangles_->add_rows(triangle.view(), triangle.rows);
  if (keeps_q_) triangle_rows_.push_back(triangle.rows);
}

Matrix LocalQr::finish() {
  if (current_.rows > 0) fold_block();
  if (!triangles_) return chain_.take_triangle();
  end_chain();
  return triangles_->finish();
}

void LocalQr::form_q(const Matrix& top) {
  if (!triangles_) return unfold(blocks_, top, current_.values);
  triangles_->form_q(top);
  std::span<Block> rest = blocks_;
  for (const std::int64_t rows : triangle_rows_) {
    const std::size_t length = std::min<std::size_t>(chain_length_, rest.size());
    unfold(rest.first(length), triangles_->take_rows(rows, top.columns), current_.values);
    rest = rest.subspan(length);
  }
  triangles_.reset();
}

RowQr::Piece LocalQr::product_from(std::int64_t row) const {
  const Block& block = blocks_[row / block_rows_];
  return {block.values + row % block_rows_, block.rows - row % block_rows_, block.stride};
}

}  // namespace rankwise::dense
