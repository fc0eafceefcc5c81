// The one runner. A tool's `main` describes the tool and hands it to `run_tool`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "io/output.hpp"
#include "job/job.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise {

struct Context {
  const Communicator& comm;
  Job& job;
  OrderedOutput& output;           ///< committed by the runner once the tool has returned
  const std::string& output_path;  ///< "-" for standard output
  const std::vector<Option>& options;
  std::string shortfall{};  ///< if set, on all ranks: the result is kept, but the exit is 3 with this message
};

struct Tool {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;  ///< shell commands that run from the project's root
  std::function<void(Context&)> run;  ///< called on every rank
};

/// Collective. Refuses files beside those on the command line as the runner does those: if an output would
/// replace any other.
void check_side_files(const Context& context, const std::vector<std::string>& inputs,
                      const std::vector<std::string>& outputs);

/// Starts MPI, parses the command line, runs the tool and returns the exit code. An error is printed once.
///
/// A tool should throw on all ranks or none (see `agree`). If a rank throws alone while the others go on, the
/// runner aborts the job after a few seconds, so nothing hangs.
int run_tool(int argc, char** argv, Tool tool);

}  // namespace rankwise
