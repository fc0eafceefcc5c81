#include "cli/table_options.hpp"
#include "cli/tool.hpp"
#include "treesum/treesum.hpp"

using namespace rankwise;
using namespace rankwise::treesum;

int main(int argc, char** argv) {
  Request request;
  std::optional<TableFormat> format;
  std::vector<Option> options{
      input_option("TREE", request.tree,
                   "Rows of id, parent and perhaps value; nodes.dmp; or Newick (default: standard input)"),
      choice_option<Direction>("--direction", request.direction,
                               {{"up", Direction::up}, {"down", Direction::down}},
                               "Over each node's subtree (default), or its path from the root"),
      choice_option<Operation>("--op", request.operation,
                               {{"sum", Operation::sum}, {"min", Operation::min}, {"max", Operation::max}},
                               "The operator (default: sum)"),
      input_option("--values", request.values, "Rows of id and value, in place of the tree's own"),
      float_option(request.table.as_float),
      list_option("--columns", "C", request.columns, "The values' column, by name or number from 1")};
  const auto run = [&](Context& context) {
    write_totals(context.comm, context.job, request, output_format(context, format), context.output);
  };
  return run_tool(
      argc, argv,
      {.name = "rw-treesum",
       .summary = "Totals over the subtrees of a forest, or along the paths from its roots.",
       .options = with_table_options(std::move(options), request.table, format),
       .examples = {"rw-treesum data/folders.tsv", "rw-treesum data/clade.nwk --direction down",
                    "mpirun -np 2 rw-treesum data/clade.nwk --values data/sightings.csv --op max"},
       .run = run});
}
