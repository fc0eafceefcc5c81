#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

namespace rankwise::dense {

/// Some rows of a matrix whose columns may lie anywhere: where each column starts.
using Columns = std::vector<const double*>;

/// A small matrix, column by column.
template <class T>
struct MatrixOf {
  MatrixOf() = default;
  MatrixOf(std::int64_t row_count, std::int64_t column_count)
      : rows(row_count), columns(column_count), values(row_count * column_count) {}

  static MatrixOf identity(std::int64_t order) {
    MatrixOf unit(order, order);
    for (std::int64_t i = 0; i < order; ++i) unit(i, i) = 1;
    return unit;
  }

  T& operator()(std::int64_t row, std::int64_t column) { return values[column * rows + row]; }
  T operator()(std::int64_t row, std::int64_t column) const { return values[column * rows + row]; }
  std::span<T> column(std::int64_t index) { return std::span(values).subspan(index * rows, rows); }
  std::span<const T> column(std::int64_t index) const {
    return std::span(values).subspan(index * rows, rows);
  }

  std::vector<const T*> view() const {
    std::vector<const T*> starts;
    for (std::int64_t index = 0; index < columns; ++index) starts.push_back(column(index).data());
    return starts;
  }

  /// A copy of a part, in which rows that this matrix lacks are zero.
  MatrixOf part(std::int64_t first_row, std::int64_t row_count, std::int64_t first_column,
                std::int64_t column_count) const {
    MatrixOf copy(row_count, column_count);
    for (std::int64_t j = 0; j < column_count; ++j) {
      for (std::int64_t i = 0; i < row_count && first_row + i < rows; ++i)
        copy(i, j) = (*this)(first_row + i, first_column + j);
    }
    return copy;
  }

  /// Overwrites a part.
  void place(std::int64_t first_row, std::int64_t first_column, const MatrixOf& part) {
    for (std::int64_t j = 0; j < part.columns; ++j) {
      for (std::int64_t i = 0; i < part.rows; ++i) (*this)(first_row + i, first_column + j) = part(i, j);
    }
  }

  MatrixOf select_columns(std::span<const std::int64_t> chosen) const {
    MatrixOf copy(rows, std::ssize(chosen));
    for (std::int64_t j = 0; j < copy.columns; ++j)
      std::ranges::copy(column(chosen[j]), copy.column(j).begin());
    return copy;
  }

  MatrixOf transposed() const {
    MatrixOf copy(columns, rows);
    for (std::int64_t j = 0; j < columns; ++j) {
      for (std::int64_t i = 0; i < rows; ++i) copy(j, i) = (*this)(i, j);
    }
    return copy;
  }

  auto fields() { return std::tie(rows, columns, values); }

  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<T> values;
};

using Matrix = MatrixOf<double>;

}  // namespace rankwise::dense
