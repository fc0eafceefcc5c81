#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

namespace rankwise::dense {

/// Some rows of a matrix whose columns may lie anywhere: where each column starts.
using Columns = std::vector<const double*>;

/// A small matrix, column by column.
struct Matrix {
  Matrix() = default;
  Matrix(std::int64_t row_count, std::int64_t column_count)
      : rows(row_count), columns(column_count), values(row_count * column_count) {}

  static Matrix identity(std::int64_t order) {
    Matrix unit(order, order);
    for (std::int64_t i = 0; i < order; ++i) unit(i, i) = 1;
    return unit;
  }

  double& operator()(std::int64_t row, std::int64_t column) { return values[column * rows + row]; }
  double operator()(std::int64_t row, std::int64_t column) const { return values[column * rows + row]; }
  std::span<double> column(std::int64_t index) { return std::span(values).subspan(index * rows, rows); }
  std::span<const double> column(std::int64_t index) const {
    return std::span(values).subspan(index * rows, rows);
  }

  Columns view() const {
    Columns starts;
    for (std::int64_t index = 0; index < columns; ++index) starts.push_back(column(index).data());
    return starts;
  }

  /// A copy of a part, in which rows that this matrix lacks are zero.
  Matrix part(std::int64_t first_row, std::int64_t row_count, std::int64_t first_column,
              std::int64_t column_count) const {
    Matrix copy(row_count, column_count);
    for (std::int64_t j = 0; j < column_count; ++j) {
      for (std::int64_t i = 0; i < row_count && first_row + i < rows; ++i)
        copy(i, j) = (*this)(first_row + i, first_column + j);
    }
    return copy;
  }

  Matrix transposed() const {
    Matrix copy(columns, rows);
    for (std::int64_t j = 0; j < columns; ++j) {
      for (std::int64_t i = 0; i < rows; ++i) copy(j, i) = (*this)(i, j);
    }
    return copy;
  }

  auto fields() { return std::tie(rows, columns, values); }

  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<double> values;
};

}  // namespace rankwise::dense
