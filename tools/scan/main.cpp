#include "cli/table_options.hpp"
#include "cli/tool.hpp"
#include "scan/table_scan.hpp"

using namespace rankwise;
using namespace rankwise::scan;

namespace {

std::vector<Option> options_for(Request& request) {
  Settings& settings = request.settings;
  std::vector<std::pair<std::string, Operation>> operations;
  for (const std::string_view name : operation_names) {
    operations.emplace_back(name, static_cast<Operation>(operations.size()));
  }
  std::vector<Option> options{
      input_option("TABLE", request.input, "Text, gzip or .npy (default: standard input)"),
      choice_option(
          "--op", settings.operation, operations,
          "The operator (default: sum). affine reads a b and prints y = a*y + b; matmul reads a matrix"),
      flag_option("--exclusive", settings.exclusive,
                  "Leave out each row's own value, starting at the identity"),
      flag_option("--reverse", settings.reverse,
                  "Run from the last row to the first; the rows keep their order"),
      modulus_option(settings.modulus),
      float_option(request.as_float),
      columns_option(request.columns),
      text_option("--restart-on", "C", request.restart_on,
                  "Start afresh whenever this column's value changes"),
      flag_option("--append", request.append, "Keep the input's columns, and add the results as NAME_OP"),
      choice_option<Collective>(
          "--collective", settings.collective,
          {{"mpi", Collective::mpi}, {"hypercube", Collective::hypercube}, {"shift", Collective::shift}},
          "How ranks scan their exact totals (default: mpi, which is MPI_Exscan)")};
  return with_table_options(std::move(options), request.table, request.format);
}

}  // namespace

int main(int argc, char** argv) {
  Request request;
  const auto run = [&](Context& context) {
    const TableFormat format = output_format(context, request.format);
    scan_table(context.comm, context.job, request, format, context.output);
  };
  return run_tool(argc, argv,
                  {.name = "rw-scan",
                   .summary = "Running sums, products, extremes and recurrences down the columns of a table.",
                   .options = options_for(request),
                   .examples = {"seq 10 | rw-scan",
                                "rw-scan data/rainfall.csv --columns rain_mm --restart-on station --append",
                                "rw-scan data/savings.tsv --op affine --columns growth,deposit --append",
                                "mpirun -np 2 rw-scan data/fibonacci.txt --op matmul --mod 1000"},
                   .run = run});
}
