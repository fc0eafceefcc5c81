// Matrices from tables and to them, in rounds. Everything here is collective.
#pragma once

#include <functional>

#include "dense/tsqr.hpp"
#include "io/table/matrix_reader.hpp"
#include "rankwise/partition.hpp"
#include "tsqr/commands.hpp"

namespace rankwise::tsqr {

/// The factorisation of the rows that a reader gives, perhaps after a column of ones and before further
/// columns.
class Factorisation {
 public:
  /// Gives further columns for the rows that this rank has in a round.
  using Extend = std::function<void(Range rows, dense::Columns& columns)>;

  struct Options {
    bool keeps_q = false;
    bool starts_with_ones = false;
    std::int64_t further_columns = 0;
    Extend extend{};
  };

  Factorisation(const Session& session, MatrixReader& reader, const Options& options);

  const dense::Matrix& r() const { return r_; }

  /// Writes Q times `top`, which every rank gives. Each rank writes the rows that it read.
  void write_q(const dense::Matrix& top, OrderedOutput& output, TableFormat format);

 private:
  const Session& session_;
  dense::Tsqr tsqr_;
  std::vector<std::int64_t> own_rows_;  ///< in each round
  std::int64_t rows_ = 0;
  dense::Matrix r_;
};

/// Writes rank 0's matrix. Every rank gives one of the same size. With one column, it may be a vector.
void write_matrix(const Session& session, const dense::Matrix& matrix, bool is_vector = false);

}  // namespace rankwise::tsqr
