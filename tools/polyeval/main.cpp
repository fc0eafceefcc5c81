#include "cli/table_options.hpp"
#include "cli/tool.hpp"
#include "polyeval/evaluate.hpp"

using namespace rankwise;
using namespace rankwise::polyeval;

int main(int argc, char** argv) {
  Request request;
  std::optional<TableFormat> format;
  std::vector<Option> options{
      input_option("COEFFS", request.coefficients.path,
                   "One a row, the constant term first (default: standard input)"),
      list_option("--at", "X,...", request.at, "The points: integers, fractions such as 3/7, or decimals"),
      input_option("--points", request.points.path, "A table of points, one a row"),
      modulus_option(request.modulus),
      float_option(request.as_float),
      list_option("--columns", "C", request.coefficients.columns,
                  "The coefficients' column, by name or number from 1"),
      list_option("--point-column", "C", request.points.columns, "The points' column")};
  const auto run = [&](Context& context) {
    request.points.table = request.coefficients.table;
    evaluate(context.comm, context.job, request, output_format(context, format), context.output);
  };
  return run_tool(
      argc, argv,
      {.name = "rw-polyeval",
       .summary = "Evaluates a polynomial exactly, modulo M or in float64.",
       .options = with_table_options(std::move(options), request.coefficients.table, format),
       .examples = {"rw-polyeval data/exp-series.txt --at 1,1/2", "rw-polyeval data/exp-series.txt --at 1.0",
                    "seq 1000000 | mpirun -np 2 rw-polyeval --at 2,3 --mod 1000000007"},
       .run = run});
}
