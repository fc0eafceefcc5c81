// Rows that stream through a GPU in blocks, so that the matrix need not fit there. While the host fills one
// block, the last is copied and factored. For Q the host keeps the rows, and each block is factored again,
// which costs less than fetching its reflectors.
#pragma once

#include <array>
#include <optional>

#include "cuda/module/tree_qr.hpp"
#include "dense/row_qr.hpp"

namespace rankwise::cuda {

/// Enough to fill the device, and to make a block's triangle small beside it.
std::int64_t block_rows_for(std::int64_t columns);

class StreamedQr final : public dense::RowQr {
 public:
  /// `block_rows` is whole chunks.
  StreamedQr(std::int64_t columns, bool keeps_q, std::int64_t block_rows);

  void add_rows(const dense::Columns& columns, std::int64_t count) override;
  dense::Matrix finish() override;
  void form_q(const dense::Matrix& top) override;

 private:
  /// What a block needs on its way through.
  struct Channel {
    Stream stream;
    PinnedArray staged;  ///< takes the block there and the result back
    DeviceArray<double> block;
    DeviceArray<double> product;
    TreeQr qr;
    dense::Matrix top{};  ///< stays until the device has it
  };

  Piece product_from(std::int64_t row) const override;
  std::int64_t rows_in(std::int64_t block) const;
  Channel& channel_of(std::int64_t block);
  void copy_corner(const double* from, std::int64_t rows, std::int64_t columns, double* to,
                   const Channel& channel) const;
  void start_factoring(std::int64_t block);
  void start_triangle(std::int64_t block);
  dense::Matrix await_triangle(std::int64_t block);
  void pass_on_triangle(std::int64_t block);
  void start_product(std::int64_t block, dense::Matrix top);

  std::int64_t columns_;
  bool keeps_q_;
  std::int64_t block_rows_;
  std::int64_t rows_ = 0;
  std::array<std::optional<Channel>, 2> channels_;
  std::unique_ptr<StreamedQr> triangles_;  ///< takes those of the blocks, if there are several
  std::vector<std::vector<double>> kept_;  ///< each block, and later its rows of the product
};

}  // namespace rankwise::cuda
