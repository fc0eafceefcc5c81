// What `TableReader` needs from a format.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/shared_input.hpp"
#include "io/table/batch.hpp"
#include "io/table/schema.hpp"

namespace rankwise {

/// What is wrong with a line, which is counted from 0 in its chunk.
struct Fault {
  std::int64_t line = 0;
  std::string message;

  auto fields() { return std::tie(line, message); }
};

/// What a rank tells the others about its chunk of a round. Positions are bytes of text, or rows of an array.
struct ChunkReport {
  std::int64_t begin = 0;  ///< where the rank took its first row to start; wrong if that was inside quotes
  std::int64_t end = 0;    ///< where the next row starts
  bool cut_short = false;  ///< whether that row belongs to the chunk, but ends beyond what the rank read
  bool ends_input = false;
  std::int64_t lines = 0;
  std::int64_t skipped_rows = 0;
  std::int64_t comments = 0;
  std::vector<Fault> faults;  ///< at most one, at which the chunk stops

  /// The columns that turned from integers to reals here. One that did so for a wide integer is in error,
  /// unless an earlier rank saw a decimal in it.
  struct Turn {
    std::size_t slot = 0;
    std::size_t row = 0;
    std::vector<Fault> faults;

    auto fields() { return std::tie(slot, row, faults); }
  };
  std::vector<Turn> turns;

  auto fields() {
    return std::tie(begin, end, cut_short, ends_input, lines, skipped_rows, comments, faults, turns);
  }
};

/// The work of one round.
struct ChunkRequest {
  const Selection& selection;
  const std::vector<bool>& is_real;  ///< for each of the selection's numbers
  bool skip_missing;
  std::int64_t position;  ///< where rank 0's chunk starts
  std::size_t chunk_bytes;
};

/// For an array. A wide one gets enough rows to make up for the work on each column, within 32 MB.
inline std::int64_t rows_in_chunk(const ChunkRequest& request, std::size_t columns) {
  const std::size_t row_bytes = sizeof(double) * std::max<std::size_t>(columns, 1);
  const std::size_t worthwhile =
      std::clamp<std::size_t>((32U << 20) / row_bytes, 1, request.chunk_bytes / 1024 + 1);
  return static_cast<std::int64_t>(std::max(request.chunk_bytes / row_bytes, std::bit_floor(worthwhile)));
}

/// This rank's chunk of an array with so many `rows`.
inline ChunkReport report_on_rows(const Communicator& comm, const ChunkRequest& request,
                                  std::int64_t chunk_rows, std::int64_t rows) {
  ChunkReport report;
  report.begin = std::min(request.position + comm.rank() * chunk_rows, rows);
  report.end = std::min(report.begin + chunk_rows, rows);
  report.lines = report.end - report.begin;
  report.ends_input = report.end == rows;
  return report;
}

class TableSource {
 public:
  virtual ~TableSource() = default;

  virtual const Schema& schema() const = 0;
  virtual std::int64_t first_position() const = 0;
  virtual std::int64_t first_line() const = 0;

  /// Called on all ranks before the first chunk. May throw on all.
  virtual void select(const Selection& /*selection*/) {}

  /// Collective. Adds this rank's chunk to the empty `batch`.
  virtual ChunkReport read_chunk(const ChunkRequest& request, Batch& batch) = 0;

  /// Called on all ranks after a chunk was cut short at this line. Throws if reading more cannot help.
  virtual void read_further(std::int64_t /*line*/) {}
};

/// Collective, and their errors are agreed. The source keeps the references.
std::unique_ptr<TableSource> open_text(const Communicator& comm, Job& job, SharedInput& input,
                                       const TableOptions& options);
std::unique_ptr<TableSource> open_npy(const Communicator& comm, Job& job, SharedInput& input);

std::unique_ptr<TableSource> open_matrix_market(const Communicator& comm, Job& job, SharedInput& input);

}  // namespace rankwise
