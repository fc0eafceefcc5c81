#include "cuda/module/streamed_qr.hpp"

#include "rankwise/partition.hpp"

namespace rankwise::cuda {

using dense::Matrix;

std::int64_t block_rows_for(std::int64_t columns) {
  constexpr std::int64_t fewest_numbers = 2 << 20;
  constexpr std::int64_t most_numbers = 32 << 20;
  return round_up(std::clamp(32 * columns, fewest_numbers / columns, most_numbers / columns + 1), chunk_rows);
}

StreamedQr::StreamedQr(std::int64_t columns, bool keeps_q, std::int64_t block_rows)
    : columns_(columns), keeps_q_(keeps_q), block_rows_(block_rows) {}

std::int64_t StreamedQr::rows_in(std::int64_t block) const {
  return std::min(block_rows_, rows_ - block * block_rows_);
}

StreamedQr::Channel& StreamedQr::channel_of(std::int64_t block) {
  std::optional<Channel>& channel = channels_[block % 2];
  const std::size_t numbers = block_rows_ * columns_;
  if (!channel) {
    channel = {make_stream(), allocate_pinned(numbers), allocate<double>(numbers),
               allocate<double>(keeps_q_ ? numbers : 0), TreeQr(block_rows_, columns_, keeps_q_)};
  }
  return *channel;
}

void StreamedQr::copy_corner(const double* from, std::int64_t rows, std::int64_t columns, double* to,
                             const Channel& channel) const {
  const std::size_t pitch = block_rows_ * sizeof(double);
  check(cudaMemcpy2DAsync(to, pitch, from, pitch, rows * sizeof(double), columns, cudaMemcpyDefault,
                          channel.stream.get()));
}

void StreamedQr::start_factoring(std::int64_t block) {
  Channel& channel = channel_of(block);
  const std::int64_t rows = rows_in(block);
  const std::int64_t padded = round_up(rows, chunk_rows);
  for (std::int64_t j = 0; j < columns_; ++j)
    std::fill_n(channel.staged.get() + j * block_rows_ + rows, padded - rows, 0);
  copy_corner(channel.staged.get(), padded, columns_, channel.block.get(), channel);
  channel.qr.factor({channel.block.get(), rows, columns_, block_rows_}, channel.stream.get());
}

void StreamedQr::start_triangle(std::int64_t block) {
  Channel& channel = channel_of(block);
  if (keeps_q_) kept_.emplace_back(channel.staged.get(), channel.staged.get() + block_rows_ * columns_);
  start_factoring(block);
  copy_corner(channel.block.get(), std::min(rows_in(block), columns_), columns_, channel.staged.get(),
              channel);
}

Matrix StreamedQr::await_triangle(std::int64_t block) {
  const Channel& channel = channel_of(block);
  check(cudaStreamSynchronize(channel.stream.get()));
  Matrix triangle(std::min(rows_in(block), columns_), columns_);
  for (std::int64_t j = 0; j < columns_; ++j)
    std::copy_n(channel.staged.get() + j * block_rows_, std::min(j + 1, triangle.rows),
                triangle.column(j).begin());
  return triangle;
}

void StreamedQr::pass_on_triangle(std::int64_t block) {
  // A wide matrix starts with low blocks, as it may have few rows. They must grow for the triangles to
  // shrink.
  const std::int64_t rows = std::clamp(round_up(4 * columns_, chunk_rows), block_rows_, 4 * block_rows_);
  if (!triangles_) triangles_ = std::make_unique<StreamedQr>(columns_, keeps_q_, rows);
  const Matrix triangle = await_triangle(block);
  triangles_->add_rows(triangle.view(), triangle.rows);
}

void StreamedQr::add_rows(const dense::Columns& columns, std::int64_t count) {
  for (std::int64_t first = 0; first < count;) {
    const std::int64_t block = rows_ / block_rows_;
    const std::int64_t filled = rows_ % block_rows_;
    if (filled == 0 && block >= 2) pass_on_triangle(block - 2);
    const std::int64_t rows = std::min(count - first, block_rows_ - filled);
    double* const staged = channel_of(block).staged.get() + filled;
    for (std::int64_t j = 0; j < columns_; ++j)
      std::copy_n(columns[j] + first, rows, staged + j * block_rows_);
    first += rows;
    rows_ += rows;
    if (rows_ % block_rows_ == 0) start_triangle(block);
  }
}

Matrix StreamedQr::finish() {
  if (rows_ == 0) return {0, columns_};
  const std::int64_t last = (rows_ - 1) / block_rows_;
  if (rows_in(last) < block_rows_) start_triangle(last);
  if (last == 0) return await_triangle(0);
  pass_on_triangle(last - 1);
  pass_on_triangle(last);
  return triangles_->finish();
}

void StreamedQr::start_product(std::int64_t block, Matrix top) {
  Channel& channel = channel_of(block);
  channel.top = std::move(top);
  const std::int64_t width = channel.top.columns;
  const std::size_t bytes = channel.top.rows * sizeof(double);
  double* const product = channel.product.get();
  check(cudaMemsetAsync(product, 0, block_rows_ * width * sizeof(double), channel.stream.get()));
  check(cudaMemcpy2DAsync(product, block_rows_ * sizeof(double), channel.top.values.data(), bytes, bytes,
                          width, cudaMemcpyDefault, channel.stream.get()));
  std::ranges::copy(kept_[block], channel.staged.get());
  start_factoring(block);
  channel.qr.multiply({product, rows_in(block), width, block_rows_}, channel.stream.get());
  copy_corner(product, rows_in(block), width, channel.staged.get(), channel);
}

void StreamedQr::form_q(const Matrix& top) {
  if (triangles_) triangles_->form_q(top);
  const std::int64_t blocks = std::ssize(kept_);
  for (std::int64_t block = 0; block <= blocks; ++block) {
    if (block < blocks)
      start_product(
          block, triangles_ ? triangles_->take_rows(std::min(rows_in(block), columns_), top.columns) : top);
    if (block == 0) continue;
    const Channel& channel = channel_of(block - 1);
    check(cudaStreamSynchronize(channel.stream.get()));
    std::copy_n(channel.staged.get(), block_rows_ * top.columns, kept_[block - 1].begin());
  }
}

StreamedQr::Piece StreamedQr::product_from(std::int64_t row) const {
  return {kept_[row / block_rows_].data() + row % block_rows_, block_rows_ - row % block_rows_, block_rows_};
}

}  // namespace rankwise::cuda
