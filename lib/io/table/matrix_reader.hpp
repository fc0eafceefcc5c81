#pragma once

#include "io/table/reader.hpp"
#include "rankwise/partition.hpp"

namespace rankwise {

/// Some columns of a table, as finite floats. A table without rows is an error. Members are collective unless
/// const.
class MatrixReader {
 public:
  MatrixReader(const Communicator& comm, Job& job, const std::string& path, const TableOptions& options);
  MatrixReader(const Communicator& comm, Job& job, SharedInput input, const TableOptions& options);

  const Schema& schema() const { return reader_.schema(); }
  const std::vector<std::size_t>& selected() const { return selected_; }
  std::int64_t rows_read() const { return rows_read_; }

  void select(std::vector<std::size_t> columns);

  /// Gives this rank's rows of the next round and their numbers, or returns false.
  bool read(Batch& batch, Range& rows);

 private:
  const Communicator& comm_;
  TableReader reader_;
  std::vector<std::size_t> selected_;
  std::int64_t rows_read_ = 0;
};

}  // namespace rankwise
