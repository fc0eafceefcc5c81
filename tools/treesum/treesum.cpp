#include "treesum/treesum.hpp"

#include <bit>

#include "io/number_format.hpp"
#include "io/table/cell.hpp"

namespace rankwise::treesum {
namespace {

using Status = Totals::Status;

std::unique_ptr<Tree> read_tree(const Communicator& comm, Job& job, const Request& request) {
  SharedInput input(comm, request.tree);
  if (!is_newick(input.name(), input.head(1 << 16))) {
    return read_tree_table(comm, job, std::move(input), request.table, request.columns,
                           request.values.empty());
  }
  if (request.values.empty() && (!request.columns.empty() || request.table.decimal_mark == ',')) {
    throw bad_input(input.name() + ": this is Newick, which has neither columns nor decimal commas");
  }
  return read_newick(comm, job, std::move(input));
}

/// Puts the totals beside the ids: as numbers, or as text if one of them is absent.
void add_totals(Batch& batch, std::span<const std::int64_t> bits, std::span<const Status> statuses,
                bool is_real) {
  batch.numbers.clear();
  if (std::ranges::count(statuses, Status::absent) == 0) {
    NumberColumn& column = batch.numbers.emplace_back();
    if (!is_real) return column.integers.assign(bits.begin(), bits.end());
    column.reals.resize(bits.size());
    std::ranges::transform(bits, column.reals.begin(), std::bit_cast<double, std::int64_t>);
    return;
  }
  TextColumn& column = batch.texts.emplace_back();
  std::array<char, number_room> digits{};
  for (std::size_t row = 0; row < bits.size(); ++row) {
    const char* end = is_real ? write_number(digits.data(), std::bit_cast<double>(bits[row]))
                              : write_number(digits.data(), bits[row]);
    column.push_back(statuses[row] == Status::absent ? "NA" : std::string_view(digits.data(), end));
  }
}

}  // namespace

void write_totals(const Communicator& comm, Job& job, const Request& request, TableFormat format,
                  OrderedOutput& output) {
  if (format == TableFormat::npy)
    throw bad_input("ids are text, which .npy cannot hold; write .csv or .tsv instead");
  const std::unique_ptr<Tree> tree = read_tree(comm, job, request);
  Rows& nodes = tree->nodes;
  Values values = request.values.empty()
                      ? take_own_values(comm, *tree)
                      : read_values(comm, job, *tree, request.values, request.table, request.columns);
  tree->directory.reset();
  const bool is_real = values.is_real;
  const Totals totals = find_totals(comm, tree->subtrees, nodes.total(), std::move(values), request.direction,
                                    request.operation);
  nodes.fault_first(comm, index_of(totals.statuses, Status::overflowed), [&](std::int64_t i) {
    return "the total of " + quote_for_message(nodes.text(0, i)) + " overflows " +
           (is_real ? "float64; rescale the values" : "a signed 64-bit integer; use --float to round it");
  });

  const auto writer = open_table_writer(
      comm, job, output, {.format = format, .header = {"id", "total"}, .rows = {}, .is_real = {}});
  std::size_t first = 0;
  for (Batch& round : nodes.rounds()) {
    Batch batch = std::move(round);
    add_totals(batch, std::span(totals.bits).subspan(first, batch.rows),
               std::span(totals.statuses).subspan(first, batch.rows), is_real);
    first += batch.rows;
    writer->write(batch);
  }
  writer->finish();
  job.count("nodes", nodes.size());
}

}  // namespace rankwise::treesum
