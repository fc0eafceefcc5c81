// A forest as rows of id and parent, in any order. NCBI's nodes.dmp is such a table, with bars between its
// fields.
#include <fmt/core.h>

#include <ranges>

#include "io/table/cell.hpp"
#include "io/table/reader.hpp"
#include "io/utf8.hpp"
#include "treesum/tour.hpp"
#include "treesum/tree.hpp"

namespace rankwise::treesum {
namespace {

/// By their names or else, after any index, the first two.
std::vector<std::size_t> key_columns(const Schema& schema) {
  std::vector<std::size_t> keys;
  for (const std::string_view name : {"id", "parent"}) {
    const auto found = std::ranges::find_if(
        schema.columns, [&](const ColumnInfo& column) { return equal_but_for_case(column.name, name); });
    if (found == schema.columns.end()) return {id_column(schema), id_column(schema) + 1};
    keys.push_back(found - schema.columns.begin());
  }
  return keys;
}

Selection select_columns(const Schema& schema, std::span<const std::string> named, bool wants_values,
                         Job& job) {
  if (schema.columns.empty()) return {};
  Selection selection{
      .numbers = {}, .texts = key_columns(schema), .key = key_columns(schema)[0], .keeps_gaps = true};
  std::vector<ColumnInfo> others;
  for (std::size_t column = id_column(schema); column < schema.columns.size(); ++column) {
    if (std::ranges::count(selection.texts, column) == 0) others.push_back(schema.columns[column]);
  }
  if (!wants_values || (named.empty() && others.empty())) return selection;
  if (named.empty() && std::ranges::none_of(others, &ColumnInfo::holds_numbers)) {
    job.note(schema.name + ": no further column holds numbers, so each node counts 1");
    return selection;
  }
  selection.numbers = schema.choose(named, selection.texts, job);
  if (selection.numbers.size() > 1) {
    throw bad_input(fmt::format("{}: there are {} columns of values; choose one with --columns", schema.name,
                                selection.numbers.size()));
  }
  return selection;
}

LargeArray<Handle> find_parents(const Communicator& comm, const Rows& nodes, const Directory& directory) {
  LargeArray<Handle> parents = directory.find(nodes, 1);
  // pandas writes whole numbers as 7.0 in a column that has an empty cell.
  const auto is_whole_float = [&](std::int64_t i) {
    return !parents[i].exists() && nodes.text(1, i).ends_with(".0");
  };
  if (on_any_rank(comm,
                  std::ranges::any_of(std::views::iota(std::int64_t{0}, nodes.size()), is_whole_float))) {
    const LargeArray<Handle> again = directory.find(nodes, 1, /*dropped_bytes=*/2);
    for (std::int64_t i = 0; i < nodes.size(); ++i) parents[i] = is_whole_float(i) ? again[i] : parents[i];
  }
  std::optional<std::int64_t> orphan;
  for (std::int64_t i = 0; i < nodes.size(); ++i) {
    const std::string_view name = nodes.text(1, i);
    // R writes NA for the root's parent.
    const bool is_blank =
        name.empty() || (name.size() == 1 && name[0] == '-') || (!parents[i].exists() && name == "NA");
    if (is_blank || parents[i] == Handle(comm.rank(), i)) {
      parents[i] = Handle::none();
    } else if (!parents[i].exists()) {
      keep_least(orphan, i);
    }
  }
  nodes.fault_first(comm, orphan, [&](std::int64_t i) {
    const bool may_be_header = nodes.number(i) == 0;
    return fmt::format(
        "the parent {} of node {} is missing; add it, or make the node a root with the parent -{}",
        quote_for_message(nodes.text(1, i)), quote_for_message(nodes.text(0, i)),
        may_be_header ? ", or say --header yes if this is a header" : "");
  });
  return parents;
}

void throw_if_cyclic(const Communicator& comm, const Tree& tree, const LargeArray<Handle>& parents) {
  const bool is_stranded = std::ranges::any_of(tree.subtrees, &Range::empty);
  if (!on_any_rank(comm, is_stranded)) return;
  tree.nodes.fault_first(
      comm, index_of(find_cycles(comm, parents, tree.nodes.total()), true), [&](std::int64_t i) {
        return "node " + quote_for_message(tree.nodes.text(0, i)) + " is its own ancestor; break the cycle";
      });
}

}  // namespace

std::unique_ptr<Tree> read_tree_table(const Communicator& comm, Job& job, SharedInput input,
                                      TableOptions options, std::span<const std::string> column,
                                      bool wants_values) {
  // The numbers in nodes.dmp are codes.
  const bool is_dump = input.head(256).find("\t|\t") != std::string::npos;
  options.key_names = {"id", "parent"};
  TableReader reader(comm, job, std::move(input), options);
  const Selection selection =
      select_columns(reader.schema(), column, wants_values && (!is_dump || !column.empty()), job);
  reader.select(selection);
  auto tree = std::make_unique<Tree>(reader.schema());
  tree->has_values = !selection.numbers.empty();
  for (Batch batch; reader.read(batch);) tree->nodes.add_round(comm, batch);

  tree->directory.emplace(comm, tree->nodes).throw_if_repeats();
  const LargeArray<Handle> parents = find_parents(comm, tree->nodes, *tree->directory);
  if (wants_values) tree->directory.reset();
  for (Batch& batch : tree->nodes.rounds()) batch.texts.resize(std::min<std::size_t>(batch.texts.size(), 1));
  tree->subtrees = find_subtrees(comm, parents);
  throw_if_cyclic(comm, *tree, parents);
  return tree;
}

}  // namespace rankwise::treesum
