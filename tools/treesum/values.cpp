#include "treesum/values.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "io/table/cell.hpp"
#include "io/table/reader.hpp"

namespace rankwise::treesum {
namespace {

/// Moves the rows' numbers out, less those that are missing or whose position is negative.
template <class PositionOf>
Values take_numbers(const Communicator& comm, Rows& rows, PositionOf position_of) {
  const auto has_reals = [](const Batch& batch) { return batch.rows > 0 && !batch.numbers[0].reals.empty(); };
  Values values;
  values.is_real = on_any_rank(comm, std::ranges::any_of(rows.rounds(), has_reals));
  values.positions.reserve(rows.size());
  values.bits.reserve(rows.size());
  std::optional<std::int64_t> infinite;
  std::int64_t index = 0;
  for (Batch& batch : rows.rounds()) {
    if (batch.rows == 0) continue;
    NumberColumn column = std::move(batch.numbers[0]);
    if (values.is_real) column.make_real();
    auto gap = column.literals.begin();
    for (std::size_t row = 0; row < batch.rows; ++row, ++index) {
      if (gap != column.literals.end() && gap->row == row) {
        ++gap;
        continue;
      }
      if (position_of(index) < 0 || (values.is_real && std::isnan(column.reals[row]))) continue;
      if (values.is_real && std::isinf(column.reals[row])) keep_least(infinite, index);
      values.positions.push_back(position_of(index));
      values.bits.push_back(values.is_real ? std::bit_cast<std::int64_t>(column.reals[row])
                                           : column.integers[row]);
    }
  }
  rows.fault_first(comm, infinite, [&](std::int64_t i) {
    return "the value of " + quote_for_message(rows.text(0, i)) + " is infinite; give a finite one";
  });
  return values;
}

Selection select_columns(const Schema& schema, std::span<const std::string> named, Job& job) {
  if (schema.columns.empty()) return {};
  const std::size_t id = id_column(schema);
  Selection selection{.numbers = {}, .texts = {id}, .key = id};
  if (schema.columns.size() > 1) selection.numbers = schema.choose(named, selection.texts, job);
  if (selection.numbers.size() == 1) return selection;
  throw bad_input(fmt::format(
      "{}: there are {} columns of values; give an id and one value in each row, or choose with --columns",
      schema.name, selection.numbers.size()));
}

}  // namespace

Values take_own_values(const Communicator& comm, Tree& tree) {
  const auto position_of = [&](std::int64_t i) { return tree.subtrees[i].begin; };
  if (tree.has_values) return take_numbers(comm, tree.nodes, position_of);
  Values ones{false, LargeArray<std::int64_t>(tree.subtrees.size()),
              LargeArray<std::int64_t>(tree.subtrees.size(), 1)};
  std::ranges::transform(tree.subtrees, ones.positions.begin(), &Range::begin);
  return ones;
}

Values read_values(const Communicator& comm, Job& job, const Tree& tree, const std::string& path,
                   const TableOptions& options, std::span<const std::string> column) {
  TableReader reader(comm, job, path, options);
  reader.select(select_columns(reader.schema(), column, job));
  Rows rows(reader.schema());
  for (Batch batch; reader.read(batch);) rows.add_round(comm, batch);

  const LargeArray<Handle> nodes = tree.directory->find(rows, 0);
  rows.fault_first(
      comm, options.skip_missing ? std::nullopt : index_of(nodes, Handle::none()), [&](std::int64_t i) {
        return fmt::format("{} has no node {}; correct the id, or drop such rows with --missing skip",
                           tree.nodes.name(), quote_for_message(rows.text(0, i)));
      });
  const std::int64_t own_unknown = std::ranges::count(nodes, Handle::none());
  job.count("unknown_ids", own_unknown);
  if (const std::int64_t unknown = all_reduce(comm, own_unknown, Sum<std::int64_t>{})) {
    job.note(fmt::format("{}: skipped {} row{} whose id is not in the tree", rows.name(), unknown,
                         unknown > 1 ? "s" : ""));
  }
  LargeArray<std::int64_t> positions(rows.size(), -1);
  fetch(
      comm, tree.subtrees, rows.size(), [&](std::int64_t i) { return nodes[i]; },
      [&](std::int64_t i, Range subtree) { positions[i] = subtree.begin; });
  return take_numbers(comm, rows, [&](std::int64_t i) { return positions[i]; });
}

}  // namespace rankwise::treesum
