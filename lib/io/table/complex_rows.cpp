#include "io/table/complex_rows.hpp"

#include "io/table/row_queue.hpp"
#include "io/table/transpose.hpp"

namespace rankwise {
namespace {

void fill_batch(const ComplexRows& rows, const TablePlan& plan, Batch& batch) {
  batch.rows = rows.size();
  batch.numbers.resize(plan.columns);
  for (NumberColumn& column : batch.numbers) {
    column.reals.resize(batch.rows);
    column.imaginaries.resize(plan.is_complex ? batch.rows : 0);
  }
  for_each_strip(batch.rows, plan.columns, [&](std::size_t first, std::size_t count, std::size_t slot) {
    NumberColumn& column = batch.numbers[slot];
    for (std::size_t row = first; row < first + count; ++row) {
      column.reals[row] = rows.row(row)[slot].real() + 0.0;  // never -0
      if (plan.is_complex) column.imaginaries[row] = rows.row(row)[slot].imag();
    }
  });
}

}  // namespace

ComplexRows::ComplexRows(const Batch& batch) : ComplexRows(batch.rows, batch.numbers.size()) {
  for_each_strip(batch.rows, width, [&](std::size_t first, std::size_t count, std::size_t slot) {
    const NumberColumn& column = batch.numbers[slot];
    for (std::size_t index = first; index < first + count; ++index)
      row(index)[slot] = {column.reals[index],
                          index < column.imaginaries.size() ? column.imaginaries[index] : 0};
  });
}

ComplexRows ComplexRows::slice(std::size_t begin, std::size_t end) const {
  ComplexRows part(0, width);
  part.values.assign(values.data() + begin * width, values.data() + end * width);
  return part;
}

void ComplexRows::append(ComplexRows later) {
  if (values.empty()) {
    *this = std::move(later);
  } else {
    values.insert(values.end(), later.values.begin(), later.values.end());
  }
}

bool has_complex(const Batch& batch) {
  return std::ranges::any_of(batch.numbers,
                             [](const NumberColumn& column) { return !column.imaginaries.empty(); });
}

// A round's rows are dealt out again, so that all ranks format them.
void write_spread_rows(const Communicator& comm, Job& job, OrderedOutput& output, const TablePlan& plan,
                       ComplexRows own) {
  constexpr std::size_t values_in_share = 1U << 16;
  const auto phase = job.enter(Phase::write);
  const auto writer = open_table_writer(comm, job, output, plan);
  const auto share = static_cast<std::int64_t>(values_in_share / plan.columns + 1);
  RowQueue<ComplexRows> queue;
  queue.push({block_range(*plan.rows, comm.size(), comm.rank()).begin, std::move(own)});
  Batch batch;
  for (std::int64_t first = 0; first < *plan.rows; first += share * comm.size()) {
    const auto share_of = [&](int rank) { return Range{first + rank * share, first + (rank + 1) * share}; };
    fill_batch(queue.take(comm, share_of), plan, batch);
    writer->write(batch);
  }
  writer->finish();
}

}  // namespace rankwise
