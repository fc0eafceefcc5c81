// The QR factorisation of rows that stream through one rank. Rounding errors grow along a chain, so each
// chain takes only a few blocks, and the chains' triangles are the rows of another such factorisation.
#pragma once

#include <memory>

#include "dense/chain.hpp"
#include "dense/row_qr.hpp"
#include "io/large_array.hpp"
#include "rankwise/error.hpp"

namespace rankwise::dense {

inline Error overflow_in_r() { return bad_input("a column's length overflows float64; rescale the matrix"); }

class LocalQr final : public RowQr {
 public:
  /// Unless it `keeps_q`, memory does not grow with the rows.
  LocalQr(std::int64_t columns, bool keeps_q);

  /// Throws `bad_input` for a value that is not finite, which can only have come from an overflow.
  void add_rows(const Columns& columns, std::int64_t count) override;
  Matrix finish() override;
  void form_q(const Matrix& top) override;

 private:
  Piece product_from(std::int64_t row) const override;
  double* allocate_block();
  void fold_block();
  void end_chain();

  std::int64_t columns_;
  bool keeps_q_;
  std::int64_t block_rows_;
  std::int64_t stride_;
  std::int64_t chain_length_;  ///< in blocks

  std::vector<LargeArray<double>> memory_;
  std::span<double> unused_memory_;
  Chain chain_;
  std::int64_t folded_ = 0;  ///< blocks, in all chains
  Block current_;
  std::vector<double> largest_;
  std::unique_ptr<LocalQr> triangles_;  ///< once a chain has ended

  std::vector<Block> blocks_;
  std::vector<std::int64_t> triangle_rows_;  ///< of each chain that has ended
};

}  // namespace rankwise::dense
