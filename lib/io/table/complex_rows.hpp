// Rows of a matrix that may be complex, on their way from a table or to one.
#pragma once

#include <complex>
#include <span>

#include "io/large_array.hpp"
#include "io/table/writer.hpp"

namespace rankwise {

/// Row by row. It can wait in a `RowQueue`.
struct ComplexRows {
  using Value = std::complex<double>;

  ComplexRows() = default;
  ComplexRows(std::size_t rows, std::size_t columns) : width(columns), values(rows * columns) {}
  /// From float64 columns.
  explicit ComplexRows(const Batch& batch);

  std::size_t size() const { return width == 0 ? 0 : values.size() / width; }
  std::span<Value> row(std::size_t index) { return std::span(values).subspan(index * width, width); }
  std::span<const Value> row(std::size_t index) const {
    return std::span(values).subspan(index * width, width);
  }

  ComplexRows slice(std::size_t begin, std::size_t end) const;
  void append(ComplexRows later);

  auto fields() { return std::tie(width, values); }

  std::size_t width = 0;
  LargeArray<Value> values;
};

/// Whether any of the batch's numbers was written as a complex one.
bool has_complex(const Batch& batch);

/// Collective. Writes a matrix of which each rank has the rows of its `block_range`. The plan gives its
/// sizes.
void write_spread_rows(const Communicator& comm, Job& job, OrderedOutput& output, const TablePlan& plan,
                       ComplexRows own);

}  // namespace rankwise
