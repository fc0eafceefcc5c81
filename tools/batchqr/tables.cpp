#include "batchqr/tables.hpp"

#include "io/table/transpose.hpp"

namespace rankwise::batchqr {
namespace {

TableOptions allowing_complex(TableOptions options) {
  options.complex = true;
  return options;
}

}  // namespace

RowStream::RowStream(const Communicator& comm, Job& job, const std::string& path, TableOptions options)
    : comm_(comm), reader_(comm, job, path, allowing_complex(std::move(options))) {
  const Schema& schema = reader_.schema();
  // Names may stand before the numbers. Text after them is more likely a piece of a number, as in 1 + 2im.
  const auto numbers = std::ranges::find_if(schema.columns, &ColumnInfo::holds_numbers);
  const auto text =
      std::ranges::find(numbers, schema.columns.end(), ColumnInfo::Kind::text, &ColumnInfo::kind);
  if (text != schema.columns.end() && text->name.empty())
    throw bad_input(schema.name + ": " + schema.label(text - schema.columns.begin()) +
                    " is not a number; write a complex value without blanks, as 1.5-2j");
  reader_.select(schema.choose({}, {}, job));
}

std::int64_t RowStream::read_until(std::int64_t rows) {
  Batch batch;
  for (Range own; !has_ended_ && reader_.rows_read() < rows;) {
    has_ended_ = !reader_.read(batch, own);
    if (has_ended_) break;
    is_complex_ |= on_any_rank(comm_, has_complex(batch));
    queue_.push({own.begin, ComplexRows(batch)});
  }
  return std::min(rows, reader_.rows_read());
}

ComplexRows RowStream::take(Range rows) {
  ComplexRows own = queue_.take(comm_, [&](int rank) { return block_range(rows, comm_.size(), rank); });
  own.width = width();
  return own;
}

ComplexRows side_by_side(std::vector<ComplexRows> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  ComplexRows joined;
  for (const ComplexRows& part : parts) joined.width += part.width;
  const std::size_t rows = std::ranges::max_element(parts, {}, &ComplexRows::size)->size();
  joined.values.reserve(rows * joined.width);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const ComplexRows& part : parts)
      joined.values.insert(joined.values.end(), part.row(row).begin(), part.row(row).end());
  }
  return joined;
}

ComplexRows transpose_across(const Communicator& comm, const ComplexRows& own,
                             const std::vector<Range>& wanted) {
  std::vector<ComplexRows> outgoing;
  for (const Range columns : wanted) {
    ComplexRows& part = outgoing.emplace_back(columns.size(), own.size());
    for_each_strip(own.size(), columns.size(), [&](std::size_t first, std::size_t count, std::size_t column) {
      for (std::size_t row = first; row < first + count; ++row)
        part.row(column)[row] = own.row(row)[columns.begin + column];
    });
  }
  return side_by_side(all_to_all(comm, std::move(outgoing)));
}

}  // namespace rankwise::batchqr
