#include "scan/seams.hpp"

#include "rankwise/collectives.hpp"

namespace rankwise::scan {
namespace {

EdgeRow last_row(std::span<const NumberColumn> columns, Keys keys) {
  EdgeRow edge;
  edge.exists = columns.front().size() > 0;
  if (!edge.exists) return edge;
  if (keys.size() > 0) edge.key = keys[keys.size() - 1];
  for (const NumberColumn& column : columns) {
    NumberColumn& cell = edge.cells.emplace_back();
    column.reals.empty() ? cell.integers.push_back(column.integers.back())
                         : cell.reals.push_back(column.reals.back());
  }
  return edge;
}

}  // namespace

EdgeRow exchange_edges(const Communicator& comm, std::span<const NumberColumn> columns, Keys keys,
                       EdgeRow& last) {
  std::vector<EdgeRow> edges = all_gather(comm, last_row(columns, keys));
  EdgeRow before;
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (rank == comm.rank()) before = last;
    if (edges[rank].exists) last = std::move(edges[rank]);
  }
  return before;
}

std::vector<std::int64_t> find_restarts(Keys keys, const EdgeRow& before) {
  std::vector<std::int64_t> restarts;
  std::string_view previous = before.key;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (std::exchange(previous, keys[row]) != keys[row]) restarts.push_back(static_cast<std::int64_t>(row));
  }
  return restarts;
}

void shift_down(NumberColumn& column, const NumberColumn* before, std::span<const std::int64_t> restarts,
                std::int64_t integer_identity, double real_identity) {
  const std::size_t rows = column.size();
  if (rows == 0) return;
  if (before != nullptr ? before->integers.empty() : column.integers.empty()) {
    column.reals.insert(column.reals.begin(), before != nullptr ? before->reals.front() : real_identity);
  } else {
    column.integers.insert(column.integers.begin(),
                           before != nullptr ? before->integers.front() : integer_identity);
  }
  column.truncate(rows);
  const std::int64_t integers = std::ssize(column.integers);
  for (const std::int64_t row : restarts) {
    if (row < integers) {
      column.integers[row] = integer_identity;
    } else {
      column.reals[row - integers] = real_identity;
    }
  }
}

}  // namespace rankwise::scan
