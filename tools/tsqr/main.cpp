#include "cli/table_options.hpp"
#include "cli/tool.hpp"
#include "cuda/load.hpp"
#include "tsqr/commands.hpp"

using namespace rankwise;
using namespace rankwise::tsqr;

namespace {

using Command = void (*)(const Session&, const Request&);

struct Settings {
  Command command = nullptr;
  bool on_gpu = false;
  std::optional<TableFormat> format;
  Request request;
};

std::vector<Option> options_for(Settings& settings) {
  Request& request = settings.request;
  Option right_sides = input_option("B", request.right_sides, "For lstsq: the right-hand sides");
  right_sides.required = false;
  std::vector<Option> options{
      required(choice_option<Command>(
          "COMMAND", settings.command, {{"qr", qr}, {"svd", svd}, {"lstsq", lstsq}, {"regress", regress}},
          "Print R, the singular values, the X that minimises |AX - B|, or a regression")),
      input_option("A", request.matrix, "A table, .npy or Matrix Market (default: standard input)"),
      right_sides,
      columns_option(request.columns),
      output_option("--q", request.q_path, "For qr: write the thin Q here"),
      output_option("--u", request.u_path, "For svd: write the left singular vectors here"),
      output_option("--v", request.v_path, "For svd: write the right singular vectors here, as columns"),
      flag_option("--center", request.center, "For svd: subtract each column's mean"),
      flag_option("--scale", request.scale, "For svd: divide each column by its standard deviation"),
      text_option("--response", "C", request.response, "For regress: the column to explain"),
      flag_option("--no-intercept", request.no_intercept, "For regress: fit no constant term"),
      device_option(settings.on_gpu)};
  return with_table_options(std::move(options), request.table, settings.format);
}

void check(const Settings& settings) {
  const Request& request = settings.request;
  const auto only_for = [&](Command command, bool is_given, const std::string& message) {
    if (is_given && settings.command != command) throw bad_input(message);
  };
  only_for(qr, !request.q_path.empty(), "--q goes with qr");
  only_for(svd, !request.u_path.empty() || !request.v_path.empty() || request.center || request.scale,
           "--u, --v, --center and --scale go with svd");
  only_for(lstsq, !request.right_sides.empty(), "only lstsq takes a second matrix");
  only_for(regress, !request.response.empty() || request.no_intercept,
           "--response and --no-intercept go with regress");
  if (settings.command == lstsq && request.right_sides.empty())
    throw bad_input("lstsq needs two matrices, A and B");
  if (settings.command == regress && request.response.empty()) throw bad_input("regress needs --response");
}

void run(const Settings& settings, Context& context) {
  check(settings);
  const TableFormat format = output_format(context, settings.format);
  const auto gpu = settings.on_gpu ? cuda::load_gpu(context.comm, context.job) : nullptr;
  settings.command({context.comm, context.job, context.output, format, gpu.get()}, settings.request);
}

}  // namespace

int main(int argc, char** argv) {
  Settings settings;

  return run_tool(
      argc, argv,
      {.name = "rw-tsqr",
       .summary = "QR, singular values and least squares of a matrix with many rows, in one pass.",
       .options = options_for(settings),
       .examples = {"rw-random --count 1e6 --width 3 | rw-tsqr qr",
                    "rw-tsqr svd data/houses.csv --center --scale",
                    "mpirun -np 2 rw-tsqr regress data/houses.csv --response price"},
       .run = std::bind_front(run, std::cref(settings))});
}
