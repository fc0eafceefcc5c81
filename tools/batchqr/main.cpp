#include <malloc.h>

#include "batchqr/batchqr.hpp"
#include "cli/table_options.hpp"

using namespace rankwise;
using namespace rankwise::batchqr;

namespace {

struct Settings {
  Request request;

  std::optional<TableFormat> format;
};

std::vector<Option> options_for(Settings& settings) {
  Request& request = settings.request;
  return with_table_options(
      {input_option("MATRIX", request.matrix, "A, as Matrix Market"),
       required(
           input_option("--rhs", request.right_sides, "The right-hand side, or a column for each system")),
       input_option("--shifts", request.shifts, "Solve with A - shift B, for the shift in each row"),
       input_option("--mass", request.mass, "B, as Matrix Market (default: the identity)"),
       input_option("--values", request.values,
                    "Solve with each row's values in place of A's stored entries"),
       device_option(request.on_gpu)},
      request.table, settings.format);
}

void run(const Settings& settings, Context& context) {
  const Request& request = settings.request;
  if (request.shifts.empty() == request.values.empty()) throw bad_input("give either --shifts or --values");
  if (!request.mass.empty() && request.shifts.empty()) throw bad_input("--mass goes with --shifts");
  if (request.table.skip_missing)
    throw bad_input("--missing skip would put the tables' rows out of step; fill the cells in");

  context.shortfall = solve_systems(context.comm, context.job, request,
                                    output_format(context, settings.format), context.output);
}

}  // namespace

int main(int argc, char** argv) {
  // SuiteSparseQR frees all its memory after each system, and getting it back from the kernel takes a quarter
  // of the time.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  Settings settings;
  return run_tool(
      argc, argv,
      {.name = "rw-batchqr",
       .summary = "Solves many sparse systems of one pattern by QR, and prints a column for each.",
       .options = options_for(settings),
       .examples =
           {"rw-batchqr data/string.mtx --rhs data/pluck.txt --shifts data/shifts.txt",
            "rw-batchqr data/string.mtx --mass data/beads.mtx --rhs data/pluck.txt --shifts data/shifts.txt",
            "rw-random --count 4 --width 15 | mpirun -np 2 rw-batchqr data/string.mtx --rhs data/pluck.txt "
            "--values -"},
       .run = std::bind_front(run, std::cref(settings))});
}
