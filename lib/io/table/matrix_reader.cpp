#include "io/table/matrix_reader.hpp"

#include <fmt/core.h>

#include "io/table/vector_checks.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise {

MatrixReader::MatrixReader(const Communicator& comm, Job& job, const std::string& path,
                           const TableOptions& options)
    : MatrixReader(comm, job, SharedInput(comm, path), options) {}

MatrixReader::MatrixReader(const Communicator& comm, Job& job, SharedInput input, const TableOptions& options)
    : comm_(comm), reader_(comm, job, std::move(input), options) {
  if (schema().columns.empty())
    throw bad_input(schema().name + ": there are no rows; give a table of numbers");
}

void MatrixReader::select(std::vector<std::size_t> columns) {
  selected_ = std::move(columns);
  reader_.select({.numbers = selected_, .texts = {}, .key = {}, .type = NumberType::real});
}

bool MatrixReader::read(Batch& batch, Range& rows) {
  if (!reader_.read(batch)) {
    if (rows_read_ == 0) throw bad_input(schema().name + ": there are no rows; give a table of numbers");
    return false;
  }
  agree(comm_, [&] {
    std::pair<std::size_t, std::size_t> first(batch.rows, 0);
    for (std::size_t slot = 0; slot < selected_.size() && !batch.is_known_finite; ++slot) {
      for (const Buffer<double>* parts : {&batch.numbers[slot].reals, &batch.numbers[slot].imaginaries}) {
        const std::size_t row = find_non_finite(*parts);
        if (row < parts->size()) first = std::min(first, {row, slot});
      }
    }
    if (first.first == batch.rows) return;
    throw bad_input(fmt::format("{}: the value in {} is infinite; give a finite one",
                                schema().place(batch.line_of(first.first)),
                                schema().label(selected_[first.second])));
  });
  rows = place_in_order(comm_, static_cast<std::int64_t>(batch.rows), rows_read_);
  return true;
}

}  // namespace rankwise
