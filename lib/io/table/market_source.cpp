// A Matrix Market file as a table. Its entries may come in any order, so rank 0 parses them all and deals
// each to the rank that will read its row. Entries in one place add up.
#include <fmt/core.h>

#include <unordered_map>

#include "io/table/market_reader.hpp"
#include "io/table/npy_header.hpp"
#include "io/table/source.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise {
namespace {

class MarketSource final : public TableSource {
 public:
  MarketSource(const Communicator& comm, Job& job, SharedInput& input)
      : comm_(comm), reader_(comm, job, input) {
    const MatrixShape& shape = reader_.shape();
    if (shape.columns > most_array_columns) {
      throw bad_input(fmt::format("{}: the matrix has {} columns, and the limit for a table is {}",
                                  input.name(), shape.columns, most_array_columns));
    }
    schema_ = {.name = input.name(),
               .columns = std::vector<ColumnInfo>(shape.columns, {"", ColumnInfo::Kind::real}),
               .is_array = true,
               .is_complex = shape.is_complex,
               .is_vector = shape.columns == 1,
               .rows = shape.columns > 0 ? shape.rows : 0};
  }

  const Schema& schema() const override { return schema_; }
  std::int64_t first_position() const override { return 0; }
  std::int64_t first_line() const override { return 1; }

  void select(const Selection& selection) override {
    if (selection.texts.empty() &&
        (selection.type == NumberType::real || selection.type == NumberType::as_written))
      return;
    throw bad_input(
        schema_.name +
        ": Matrix Market is read as plain float64, which this operation cannot use; give a table");
  }

  ChunkReport read_chunk(const ChunkRequest& request, Batch& batch) override {
    const std::int64_t chunk_rows = rows_in_chunk(request, schema_.columns.size());
    if (request.position == 0) deal_entries(chunk_rows);
    const ChunkReport report = report_on_rows(comm_, request, chunk_rows, *schema_.rows);
    batch.rows = report.lines;
    std::vector<NumberColumn*> columns(schema_.columns.size());
    for (std::size_t slot = 0; slot < batch.numbers.size(); ++slot) {
      batch.numbers[slot].reals.assign(batch.rows, 0);
      batch.numbers[slot].imaginaries.assign(schema_.is_complex ? batch.rows : 0, 0);
      columns[request.selection.numbers[slot]] = &batch.numbers[slot];
    }
    for (const MatrixEntry& entry :
         std::exchange(rounds_[request.position / chunk_rows / comm_.size()], {})) {
      NumberColumn* column = columns[entry.column];
      if (column == nullptr) continue;
      column->reals[entry.row - report.begin] += entry.value.real();
      if (schema_.is_complex) column->imaginaries[entry.row - report.begin] += entry.value.imag();
    }
    return report;
  }

 private:
  void deal_entries(std::int64_t chunk_rows) {
    reader_.deal(
        [&](std::int64_t row) { return static_cast<int>(row / chunk_rows % comm_.size()); },
        [&](const MatrixEntry& entry) { rounds_[entry.row / chunk_rows / comm_.size()].push_back(entry); });
  }

  const Communicator& comm_;
  MarketReader reader_;
  Schema schema_;
  std::unordered_map<std::int64_t, std::vector<MatrixEntry>> rounds_;
};

}  // namespace

std::unique_ptr<TableSource> open_matrix_market(const Communicator& comm, Job& job, SharedInput& input) {
  return std::make_unique<MarketSource>(comm, job, input);
}

}  // namespace rankwise
