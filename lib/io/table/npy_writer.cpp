// Arrays of int64, uint64, float64 or complex128 in C order. One float64 value makes the whole array float64.
#include <algorithm>
#include <bit>

#include "io/spool.hpp"
#include "io/table/npy_header.hpp"
#include "io/table/transpose.hpp"
#include "io/table/writer.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"

namespace rankwise {
namespace {

void make_real_exactly(NumberColumn& column) {
  for (const std::int64_t value : column.integers) {
    if (static_cast<__int128_t>(static_cast<double>(value)) == value) continue;
    throw bad_input("the array must be float64, which would round the integer " + std::to_string(value) +
                    "; write .csv or .tsv instead");
  }
  column.make_real();
}

Batch parts_as_columns(const Batch& batch) {
  Batch parts;
  parts.rows = batch.rows;
  for (const NumberColumn& column : batch.numbers) {
    parts.numbers.push_back({{}, column.reals});
    parts.numbers.push_back({{}, column.imaginaries});
  }
  return parts;
}

class NpyWriter final : public TableWriter {
 public:
  NpyWriter(const Communicator& comm, Job& job, OrderedOutput& output, TablePlan plan)
      : comm_(comm), job_(job), output_(output), plan_(std::move(plan)) {
    if (!plan_.rows || !plan_.is_real) spool_.emplace();
  }

  void write(Batch& batch) override {
    const auto phase = job_.enter(Phase::write);
    if (!spool_) return write_rows(batch);
    own_rows_ += static_cast<std::int64_t>(batch.rows);
    own_reals_ |= std::ranges::any_of(batch.numbers, [](const NumberColumn& c) { return !c.reals.empty(); });
    agree(comm_, [&] { spool_->append(batch); });
  }

  void finish() override {
    const auto phase = job_.enter(Phase::write);
    if (spool_) {
      plan_.rows = all_reduce(comm_, own_rows_, Sum<std::int64_t>{});
      plan_.is_real = plan_.is_real.value_or(on_any_rank(comm_, own_reals_));
      Batch batch;
      for (std::size_t round = 0; round < spool_->size(); ++round) {
        agree(comm_, [&] { spool_->read(round, batch); });
        write_rows(batch);
      }
    }
    write_header_once();
  }

 private:
  void write_header_once() {
    if (std::exchange(header_written_, true)) return;
    NpyHeader header;
    header.kind = *plan_.is_real ? 'f' : plan_.unsigned_integers ? 'u' : 'i';
    if (plan_.is_complex) header = {.kind = 'c', .item_bytes = 16};
    header.rows = *plan_.rows;
    header.columns = plan_.columns;
    header.is_vector = plan_.is_vector;
    output_.write(comm_.is_root() ? format_npy_header(header) : "");
    output_.expect(header.data_bytes());
  }

  void write_rows(Batch& batch) {
    write_header_once();
    if (plan_.is_complex) {
      output_.write(interleave(parts_as_columns(batch), &NumberColumn::reals));
    } else if (*plan_.is_real) {
      agree(comm_, [&] { std::ranges::for_each(batch.numbers, make_real_exactly); });
      output_.write(interleave(batch, &NumberColumn::reals));
    } else {
      output_.write(interleave(batch, &NumberColumn::integers));
    }
  }

  template <class Values>
  std::string_view interleave(const Batch& batch, Values NumberColumn::* part) {
    const std::size_t width = batch.numbers.size();
    if (width == 1) return as_chars(batch.numbers.front().*part);
    rows_.resize(batch.rows * width);
    for_each_strip(batch.rows, width,
                   [&, cells = rows_.data()](std::size_t first, std::size_t count, std::size_t column) {
                     const auto* const values = (batch.numbers[column].*part).data();
                     for (std::size_t row = first; row < first + count; ++row)
                       cells[row * width + column] = std::bit_cast<std::uint64_t>(values[row]);
                   });
    return as_chars(rows_);
  }

  const Communicator& comm_;
  Job& job_;
  OrderedOutput& output_;
  TablePlan plan_;
  bool header_written_ = false;
  Buffer<std::uint64_t> rows_;

  std::optional<Spool> spool_;
  std::int64_t own_rows_ = 0;
  bool own_reals_ = false;
};

}  // namespace

std::unique_ptr<TableWriter> open_npy_writer(const Communicator& comm, Job& job, OrderedOutput& output,
                                             const TablePlan& plan) {
  return std::make_unique<NpyWriter>(comm, job, output, plan);
}

}  // namespace rankwise
