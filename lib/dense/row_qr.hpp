// What a rank does with its own rows of a tall matrix, on its processor or on a GPU.
#pragma once

#include "dense/matrix.hpp"

namespace rankwise::dense {

class RowQr {
 public:
  virtual ~RowQr() = default;

  virtual void add_rows(const Columns& columns, std::int64_t count) = 0;

  /// R, with as many rows as there were if they are fewer than the columns. The diagonal has either sign.
  virtual Matrix finish() = 0;

  /// After `finish`, computes Q times `top`, which has at most as many columns as R.
  virtual void form_q(const Matrix& top) = 0;

  /// The next rows of that product, in the order in which rows were added.
  void take_rows(std::int64_t count, std::span<double* const> columns) {
    for (std::int64_t first = 0; first < count;) {
      const Piece piece = product_from(rows_taken_);
      const std::int64_t rows = std::min(count - first, piece.rows);
      for (std::int64_t j = 0; j < std::ssize(columns); ++j)
        std::copy_n(piece.values + j * piece.stride, rows, columns[j] + first);
      first += rows;
      rows_taken_ += rows;
    }
  }

  Matrix take_rows(std::int64_t count, std::int64_t width) {
    Matrix rows(count, width);
    std::vector<double*> columns;
    for (std::int64_t j = 0; j < width; ++j) columns.push_back(rows.column(j).data());
    take_rows(count, columns);
    return rows;
  }

 protected:
  /// Rows that lie together, column by column.
  struct Piece {
    const double* values;
    std::int64_t rows;
    std::int64_t stride;
  };

  virtual Piece product_from(std::int64_t row) const = 0;

 private:
  std::int64_t rows_taken_ = 0;
};

}  // namespace rankwise::dense
