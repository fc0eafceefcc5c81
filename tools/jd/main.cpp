#include <fmt/core.h>

#include "cli/table_options.hpp"
#include "cuda/load.hpp"
#include "jd/input/models.hpp"
#include "jd/mass.hpp"
#include "jd/report.hpp"
#include "jd/solve.hpp"

using namespace rankwise;
using namespace rankwise::jd;

namespace {

struct Settings {
  std::string matrix;
  std::string mass;
  std::optional<Model> model;
  Goal goal;
  std::optional<double> target;
  std::optional<double> end;
  Strategy strategy;
  std::string vectors;
  bool only_fill = false;
  bool on_gpu = false;
  std::optional<TableFormat> format;
};

std::vector<Option> options_for(Settings& settings) {
  using Kind = Strategy::Kind;
  Option matrix = input_option("MATRIX", settings.matrix,
                               "Symmetric or Hermitian Matrix Market (default: standard input)");
  matrix.required = false;
  const auto store_tolerance = [&](const std::string& text) {
    settings.goal.tolerance = parse_real_number(text);
    if (settings.goal.tolerance < 0 || settings.goal.tolerance >= 1)
      throw bad_input("give a number from 0 to below 1");
  };
  return {
      matrix,
      {"--model", "NAME:N", "In place of MATRIX: hydrogen, laplace2d or laplace3d, on N points a side",
       [&](const std::string& text) { settings.model = parse_model(text); }},
      integer_option<std::int64_t>("-k", "K", settings.goal.count, 1, INT32_MAX,
                                   "How many eigenvalues (default: 10)"),
      {"--target", "T", "Find those nearest to T",
       [&](const std::string& text) { settings.target = parse_real_number(text); }},
      choice_option<double>("--which", settings.end, {{"smallest", -HUGE_VAL}, {"largest", INFINITY}},
                            "Find those at this end, by sign and size (default: smallest)"),
      input_option("--mass", settings.mass, "The positive definite B of Ax = lambda Bx"),
      {"--tol", "TOL", "The residual to reach, relative to |lambda| |Bx| (default: 1e-8)", store_tolerance},
      integer_option<std::int64_t>("--max-iterations", "N", settings.strategy.most_iterations, 1, INT64_MAX,
                                   "Stop after so many (default: once there is no progress)"),
      output_option("--vectors", settings.vectors, "Write the eigenvectors here, as columns"),
      choice_option<Kind>("--method", settings.strategy.kind,
                          {{"auto", Kind::automatic},
                           {"batched-qr", Kind::batched_qr},
                           {"shift-invert", Kind::shift_invert},
                           {"chebyshev", Kind::chebyshev}},
                          "How the search space is extended (default: auto)"),
      integer_option<std::int64_t>("--block-size", "N", settings.strategy.block_size, 1, INT32_MAX,
                                   "For batched-qr: the rows in a diagonal block (default: by the fill)"),
      flag_option("--fill", settings.only_fill,
                  "Only print the size of batched-qr's factor, for a range of block sizes"),
      device_option(settings.on_gpu),
      table_format_option(settings.format)};
}

void complete(Settings& settings) {
  if (settings.model && (!settings.matrix.empty() || !settings.mass.empty()))
    throw bad_input("--model takes the place of MATRIX and --mass; give one or the other");
  if (settings.target && settings.end) throw bad_input("give --target or --which, not both");
  if (settings.only_fill && !settings.vectors.empty())
    throw bad_input("--fill computes no vectors; leave out --vectors");
  if (settings.matrix.empty() && settings.mass == "-")
    throw bad_input("only one input can be standard input; give the other as a file");
  Strategy& strategy = settings.strategy;
  const bool implies_qr = strategy.block_size || settings.on_gpu;
  if (implies_qr && strategy.kind == Strategy::Kind::automatic) strategy.kind = Strategy::Kind::batched_qr;
  if (implies_qr && strategy.kind != Strategy::Kind::batched_qr)
    throw bad_input(
        fmt::format("{} goes with --method batched-qr", settings.on_gpu ? "--device cuda" : "--block-size"));
  settings.goal.target = settings.target.value_or(settings.end.value_or(-HUGE_VAL));
}

void run(Settings& settings, Context& context) {
  complete(settings);
  const Communicator& comm = context.comm;
  const auto gpu = settings.on_gpu ? cuda::load_gpu(comm, context.job) : nullptr;
  settings.strategy.gpu = gpu.get();
  std::optional<OrderedOutput> vectors;
  if (!settings.vectors.empty()) vectors.emplace(comm, context.job, settings.vectors);
  Input input = settings.model ? build_model(comm, *settings.model)
                               : read_pencil(comm, context.job,
                                             settings.matrix.empty() ? "-" : settings.matrix, settings.mass);
  if (settings.goal.count > input.order && !settings.only_fill)
    throw bad_input(fmt::format("{}: -k is {}, but the matrix has only {} eigenvalues; lower it", input.name,
                                settings.goal.count, input.order));
  check_mass(comm, input);
  Problem problem(comm, std::move(input.rows), input.is_complex, settings.goal);
  const Destination destination{context.job, context.output, output_format(context, settings.format)};
  if (settings.only_fill) return write_fill(problem, destination);

  Solution solution = solve(problem, settings.strategy, context.job);
  std::ranges::stable_sort(solution.pairs.list, {},
                           [&](const Pair& pair) { return problem.user_value(pair.value); });
  if (vectors)
    write_vectors(problem, solution.pairs, {context.job, *vectors, table_format_of(settings.vectors)});
  write_values(problem, solution.pairs, destination);
  if (vectors) vectors->commit();
  if (solution.cuts_cluster)
    context.job.note(fmt::format(
        "-k {} cuts through a cluster: another eigenvalue is as near as the last; raise -k to get all of it",
        settings.goal.count));
  context.shortfall = solution.shortfall;
}

}  // namespace

int main(int argc, char** argv) {
  Settings settings;

  return run_tool(
      argc, argv,
      {.name = "rw-jd",
       .summary = "Some eigenvalues of a large sparse symmetric or Hermitian matrix, with every copy of a "
                  "multiple one.",
       .options = options_for(settings),
       .examples = {"rw-jd data/string.mtx --mass data/beads.mtx -k 3",
                    "rw-jd --model laplace2d:100 --target 1", "mpirun -np 2 rw-jd --model hydrogen:32"},
       .run = std::bind_front(run, std::ref(settings))});
}
