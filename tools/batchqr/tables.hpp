// The tables that go with the matrix. Members are collective unless const, and errors are agreed.
#pragma once

#include "io/table/complex_rows.hpp"
#include "io/table/matrix_reader.hpp"
#include "io/table/row_queue.hpp"

namespace rankwise::batchqr {

/// A table's rows, which are read only as they are needed.
class RowStream {
 public:
  RowStream(const Communicator& comm, Job& job, const std::string& path, TableOptions options);

  const std::string& name() const { return reader_.schema().name; }
  std::size_t width() const { return reader_.selected().size(); }

  /// All the rows, or 0 while that is not known.
  std::int64_t known_rows() const {
    return has_ended_ ? reader_.rows_read() : reader_.schema().rows.value_or(0);
  }

  /// Whether any value so far was written as a complex one.
  bool is_complex() const { return is_complex_; }

  /// Reads on until `rows` have come or the table ends, and returns how many have.
  std::int64_t read_until(std::int64_t rows);

  /// Removes the next `rows`, of which each rank gets its `block_range`.
  ComplexRows take(Range rows);

 private:
  const Communicator& comm_;
  MatrixReader reader_;
  RowQueue<ComplexRows> queue_;
  bool is_complex_ = false;
  bool has_ended_ = false;
};

/// Not collective. The parts have the same rows, unless they have no columns.
ComplexRows side_by_side(std::vector<ComplexRows> parts);

/// The ranks hold a matrix's rows in order, and each gets its `wanted` columns as rows.
ComplexRows transpose_across(const Communicator& comm, const ComplexRows& own,
                             const std::vector<Range>& wanted);

}  // namespace rankwise::batchqr
