#include "cli/table_options.hpp"
#include "cli/tool.hpp"
#include "recur/recur.hpp"

using namespace rankwise;
using namespace rankwise::recur;

int main(int argc, char** argv) {
  Request request;
  std::optional<TableFormat> format;
  std::vector<Option> options{
      required(list_option("--coeffs", "c1,...,ck", request.coefficients,
                           "f(i) = c1 f(i-1) + ... + ck f(i-k) + g(i)")),
      required(list_option("--init", "f0,...", request.start, "The first k terms")),
      integer_option<std::int64_t>("--count", "N", request.count, 0, INT64_MAX,
                                   "Print f(0) to f(N-1) (default: as far as the forcing goes)"),
      integer_option<std::uint64_t>("--nth", "N", request.nth, 0, UINT64_MAX, "Print f(N) alone"),
      input_option("--forcing", request.forcing.path, "A table of g(k), g(k+1), ... (default: zeros)"),
      modulus_option(request.modulus),
      float_option(request.as_float),
      list_option("--columns", "C", request.forcing.columns,
                  "The forcing's column, by name or number from 1")};
  const auto run = [&](Context& context) {
    write_terms(context.comm, context.job, request, output_format(context, format), context.output);
  };
  return run_tool(
      argc, argv,
      {.name = "rw-recur",
       .summary = "Terms of a linear recurrence, exactly, modulo M or in float64.",
       .options = with_table_options(std::move(options), request.forcing.table, format),
       .examples =
           {"rw-recur --coeffs 1,1 --init 0,1 --count 10",
            "rw-recur --coeffs 1,1 --init 0,1 --nth 1e18 --mod 1000000007",
            "mpirun -np 2 rw-recur --coeffs 1.04 --init 0 --forcing data/savings.tsv --columns deposit"},
       .run = run});
}
