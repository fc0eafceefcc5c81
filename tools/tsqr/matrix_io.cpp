#include "tsqr/matrix_io.hpp"

#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"

namespace rankwise::tsqr {
namespace {

std::unique_ptr<TableWriter> open_matrix(const Session& session, std::int64_t rows, std::int64_t columns,
                                         bool is_vector) {
  return open_table_writer(session.comm, session.job, session.output,
                           {.format = session.format,
                            .header = {},
                            .columns = static_cast<std::size_t>(columns),
                            .is_vector = is_vector && columns == 1,
                            .rows = rows,
                            .is_real = true});
}

dense::Tsqr start_tsqr(const Session& session, std::int64_t columns, bool keeps_q) {
  return {session.comm, columns, keeps_q,
          session.gpu != nullptr ? session.gpu->row_qr(columns, keeps_q) : nullptr};
}

/// Subtracts the matrix's first row, which becomes the `origin` once a rank has it. After a column of ones
/// that changes only the first row of R, and it saves the digits that a large offset would cost.
void move_to_origin(const Communicator& comm, Batch& batch, std::vector<double>& origin) {
  if (origin.empty()) {
    std::vector<double> own;
    for (std::size_t j = 0; batch.rows > 0 && j < batch.numbers.size(); ++j)
      own.push_back(batch.numbers[j].reals.front());
    for (std::vector<double>& row : all_gather(comm, own)) {
      if (origin.empty()) origin = std::move(row);
    }
  }
  for (std::size_t j = 0; j < origin.size(); ++j) {
    const double offset = origin[j];
    for (double& value : batch.numbers[j].reals) value -= offset;
  }
}

}  // namespace

Factorisation::Factorisation(const Session& session, MatrixReader& reader, const Options& options)
    : session_(session),
      tsqr_(start_tsqr(
          session,
          (options.starts_with_ones ? 1 : 0) + std::ssize(reader.selected()) + options.further_columns,
          options.keeps_q)) {
  std::vector<double> ones;
  std::vector<double> origin;
  Batch batch;
  for (Range rows; reader.read(batch, rows);) {
    dense::Columns columns;
    if (options.starts_with_ones) {
      ones.resize(std::max(ones.size(), batch.rows), 1);
      columns.push_back(ones.data());
      move_to_origin(session.comm, batch, origin);
    }
    for (const NumberColumn& column : batch.numbers) columns.push_back(column.reals.data());
    if (options.extend) options.extend(rows, columns);
    agree(session.comm, [&] { tsqr_.own().add_rows(columns, rows.size()); });
    if (options.keeps_q) own_rows_.push_back(rows.size());
    session.job.count("rows", rows.size());
  }
  rows_ = reader.rows_read();
  r_ = tsqr_.finish();
  for (std::int64_t j = 0; j < std::ssize(origin); ++j) r_(0, j + 1) += r_(0, 0) * origin[j];
}

void Factorisation::write_q(const dense::Matrix& top, OrderedOutput& output, TableFormat format) {
  tsqr_.form_q(top);
  const auto phase = session_.job.enter(Phase::write);
  const auto writer =
      open_matrix({session_.comm, session_.job, output, format}, rows_, top.columns, /*is_vector=*/false);
  Batch batch;
  batch.numbers.resize(top.columns);
  for (const std::int64_t rows : own_rows_) {
    std::vector<double*> columns;
    batch.rows = rows;
    for (NumberColumn& column : batch.numbers) {
      column.reals.resize(rows);
      columns.push_back(column.reals.data());
    }
    tsqr_.own().take_rows(rows, columns);
    writer->write(batch);
  }
  writer->finish();
}

void write_matrix(const Session& session, const dense::Matrix& matrix, bool is_vector) {
  Batch batch;
  batch.rows = session.comm.is_root() ? matrix.rows : 0;
  for (std::int64_t j = 0; j < matrix.columns; ++j) {
    const std::span<const double> values = matrix.column(j).first(batch.rows);
    batch.numbers.push_back({{}, {values.begin(), values.end()}});
  }
  const auto writer = open_matrix(session, matrix.rows, matrix.columns, is_vector);
  writer->write(batch);
  writer->finish();
}

}  // namespace rankwise::tsqr
