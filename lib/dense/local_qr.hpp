// The QR factorisation of rows that stream through one rank. Rounding errors grow along a chain, so each
// chain takes only a few blocks, and the chains' triangles are the rows of another such factorisation.
#pragma once

#include <memory>

#include "dense/chain.hpp"
#include "io/large_array.hpp"
#include "rankwise/error.hpp"

namespace rankwise::dense {

inline Error overflow_in_r() { return bad_input("a column's length overflows float64; rescale the matrix"); }

class LocalQr {
 public:
  /// Unless it `keeps_q`, memory does not grow with the rows.
  LocalQr(std::int64_t columns, bool keeps_q);

  /// Throws `bad_input` for a value that is not finite, which can only have come from an overflow.
  void add_rows(const Columns& columns, std::int64_t count);

  /// R, with as many rows as there were if they are fewer than the columns. The diagonal has either sign.
  Matrix finish();

  /// After `finish`, computes Q times `top`, which has at most as many columns as R.
  void form_q(const Matrix& top);

  /// The next rows of that product, in the order in which rows were added.
  void take_rows(std::int64_t count, std::span<double* const> columns);
  Matrix take_rows(std::int64_t count);

 private:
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
  std::int64_t q_columns_ = 0;
  std::int64_t rows_taken_ = 0;
};

}  // namespace rankwise::dense
