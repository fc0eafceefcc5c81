// Tables out in rounds: each call appends every rank's rows, in rank order.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/output.hpp"
#include "io/table/batch.hpp"

namespace rankwise {

enum class TableFormat { tsv, csv, npy };

/// The format that the extension of `path` asks for, and otherwise tab-separated text.
inline TableFormat table_format_of(const std::string& path) {
  const std::string extension = format_extension(path);
  return extension == "npy" ? TableFormat::npy : extension == "csv" ? TableFormat::csv : TableFormat::tsv;
}

/// What is known of a table before its rows are.
struct TablePlan {
  TableFormat format = TableFormat::tsv;
  std::vector<std::string> header;  ///< empty for none; an array never has one
  bool unsigned_integers = false;   ///< whether integers are the bits of a uint64

  // For .npy. Unless the rows and the type are both known, the rows wait in a spool until `finish`.
  std::size_t columns = 0;
  bool is_vector = false;
  std::optional<std::int64_t> rows;
  std::optional<bool> is_real;

  bool is_complex = false;  ///< whether every number is a real with its imaginary part; also for text
};

/// All members are collective, and their errors are agreed.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  /// A row is the batch's texts and then its numbers. An array takes only numbers, and may convert them.
  virtual void write(Batch& batch) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<TableWriter> open_text_writer(const Communicator& comm, Job& job, OrderedOutput& output,
                                              const TablePlan& plan);
std::unique_ptr<TableWriter> open_npy_writer(const Communicator& comm, Job& job, OrderedOutput& output,
                                             const TablePlan& plan);

inline std::unique_ptr<TableWriter> open_table_writer(const Communicator& comm, Job& job,
                                                      OrderedOutput& output, const TablePlan& plan) {
  return (plan.format == TableFormat::npy ? open_npy_writer : open_text_writer)(comm, job, output, plan);
}

}  // namespace rankwise
