// A tool that prints each rank's number and can be made to fail, for testing the runner.
#include <fmt/core.h>

#include <thread>

#include "cli/tool.hpp"

using namespace rankwise;

namespace {

enum class Fault { none, agreed, lone, memory, stall };

void run(Context& context, Fault fault) {
  const Communicator& comm = context.comm;
  const bool last = comm.rank() + 1 == comm.size();
  context.output.write(fmt::format("{}\n", comm.rank()));
  context.job.count("lines", 1);
  context.job.progress(1, 4, "steps");
  if (fault == Fault::stall) std::this_thread::sleep_for(std::chrono::minutes(1));
  if (fault == Fault::lone && last) throw bad_input("in.txt:7: alone");
  agree(comm, [&] {
    if (fault == Fault::agreed && last) throw bad_input("in.txt:7: two\nlines");
    if (fault == Fault::memory && last) throw std::bad_alloc();
  });
}

}  // namespace

int main(int argc, char** argv) {
  std::string input = "-";
  Fault fault = Fault::none;
  const std::vector<std::pair<std::string, Fault>> faults = {
      {"agreed", Fault::agreed}, {"lone", Fault::lone}, {"memory", Fault::memory}, {"stall", Fault::stall}};
  return run_tool(argc, argv,
                  {.name = "rw-example",
                   .summary = "Prints each rank's number.",
                   .options = {input_option("INPUT", input, "Never read"),
                               choice_option("--fault", fault, faults, "How to fail")},
                   .examples = {"rw-example"},
                   .run = [&](Context& context) { run(context, fault); }});
}
