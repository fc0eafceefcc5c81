#include "cli/table_options.hpp"
#include "cli/tool.hpp"
#include "random/generate.hpp"

using namespace rankwise;
using namespace rankwise::random;

namespace {

std::vector<Option> options_for(Request& request) {
  using Word = std::uint64_t;
  const auto store_modulus = [&](const std::string& text) {
    request.modulus = parse_whole_number(text, 2, __int128_t{1} << 64);
  };
  return {
      required(integer_option<std::int64_t>("--count", "N", request.count, 0, INT64_MAX, "How many rows")),
      choice_option<EngineKind>("--engine", request.engine,
                                {{"pcg64", EngineKind::pcg64},
                                 {"mrg32k3a", EngineKind::mrg32k3a},
                                 {"minstd", EngineKind::minstd},
                                 {"lcg", EngineKind::lcg}},
                                "The generator (default: pcg64)"),
      integer_option<Word>("--seed", "S", request.seed, 0, UINT64_MAX, "The seed (default: 1)"),
      integer_option<Word>("--stream", "S", request.stream, 0, UINT64_MAX,
                           "Another stream of pcg64 or mrg32k3a (default: 0)"),
      integer_option<Word>("--skip", "K", request.skip, 0, UINT64_MAX, "Drop K rows first, at no cost"),
      choice_option<Distribution>(
          "--dist", request.distribution,
          {{"uniform", Distribution::uniform},
           {"raw", Distribution::raw},
           {"normal", Distribution::normal},
           {"disc", Distribution::disc}},
          "Below 1 (default), the engine's integers, standard normal, or points in the unit disc"),
      integer_option<std::int64_t>("--width", "W", request.width, 1, 1 << 20, "Values in a row (default: 1)"),
      integer_option<Word>("--multiplier", "A", request.multiplier, 0, UINT64_MAX,
                           "For lcg: x = (A x + B) mod M"),
      integer_option<Word>("--increment", "B", request.increment, 0, UINT64_MAX, "For lcg (default: 0)"),
      {"--modulus", "M", "For lcg, up to 2^64", store_modulus}};
}

}  // namespace

int main(int argc, char** argv) {
  Request request;
  std::optional<TableFormat> format;
  std::vector<Option> options = options_for(request);
  options.push_back(table_format_option(format));
  const auto run = [&](Context& context) {
    generate(context.comm, context.job, request, output_format(context, format), context.output);
  };
  return run_tool(
      argc, argv,
      {.name = "rw-random",
       .summary = "Random numbers from one serial stream, the same on any number of ranks.",
       .options = options,
       .examples = {"rw-random --count 5 --seed 42", "rw-random --count 5 --dist normal | rw-scan",
                    "mpirun -np 2 rw-random --count 1 --engine minstd --dist raw --skip 9999"},
       .run = run});
}
