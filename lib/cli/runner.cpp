#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "cli/command_line.hpp"
#include "cli/stats.hpp"
#include "cli/tool.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/session.hpp"

namespace rankwise {
namespace {

namespace fs = std::filesystem;

struct CommonOptions {
  std::string output = "-";
  std::string stats;
  bool progress = false;
};

void add_common_options(Tool& tool, CommonOptions& common) {
  tool.options.insert(
      tool.options.end(),
      {output_option("-o,--output", common.output, "Write the result here; the extension picks the format"),
       output_option("--stats", common.stats, "Write times, memory and counters here, as JSON"),
       flag_option("--progress", common.progress, "Show progress and time left on standard error")});
}

/// Whether writing `output` would destroy the other file, which may be a standard stream that the shell
/// redirected.
bool would_replace(const std::string& output, const Option& other) {
  const bool is_input = other.role == Option::Role::input_file;
  const fs::path written = output == "-" ? "/dev/stdout" : output;
  const fs::path victim = *other.path != "-" ? *other.path : is_input ? "/dev/stdin" : "/dev/stdout";
  std::error_code ignored;
  if (fs::exists(written, ignored)) {
    return fs::is_regular_file(written, ignored) && fs::equivalent(written, victim, ignored);
  }
  const auto resolved = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path), ignored);
  };
  return !is_input && resolved(written) == resolved(victim);
}

void check_files(const std::vector<Option>& options) {
  std::vector<const Option*> files;
  int standard_inputs = 0;
  for (const Option& option : options) {
    if (option.path == nullptr || option.path->empty()) continue;
    files.push_back(&option);
    if (option.role == Option::Role::input_file && *option.path == "-") ++standard_inputs;
  }
  if (standard_inputs > 1) throw bad_input("only one input can be standard input; give the other as a file");
  for (const Option* output : files) {
    if (output->role != Option::Role::output_file) continue;
    for (const Option* other : files) {
      if (other == output || !would_replace(*output->path, *other)) continue;
      throw bad_input(fmt::format("{}: this output would replace {}; write to another file",
                                  *output->path == "-" ? "standard output" : *output->path,
                                  other->role == Option::Role::input_file ? "an input" : "another output"));
    }
  }
}

void run_parsed(const Communicator& comm, const Tool& tool, const CommonOptions& common) {
  const bool at_terminal = !started_by_launcher() && isatty(STDERR_FILENO) != 0;
  Job job = comm.is_root() ? Job(tool.name, common.progress || at_terminal) : Job();
  agree(comm, [&] {
    if (comm.is_root()) check_files(tool.options);
  });
  // Both files are opened first, so that a bad path fails before the work and not after it.
  OrderedOutput output(comm, job, common.output);
  std::optional<OrderedOutput> stats;
  if (!common.stats.empty()) stats.emplace(comm, job, common.stats);

  Context context{comm, job, output, common.output, tool.options};
  tool.run(context);
  if (stats) {
    stats->write(collect_stats(comm, job));
    stats->commit();
  }
  output.commit();
  job.print_notes();
  if (!context.shortfall.empty()) throw Error(ExitCode::unreached, context.shortfall);
}

void parse_and_run(const Communicator& comm, int argc, char** argv, Tool& tool) {
  CommonOptions common;
  add_common_options(tool, common);
  if (const auto text = parse_command_line(argc, argv, tool, RANKWISE_VERSION)) {
    if (comm.is_root()) File::open_to_write("-", "standard output").write(*text);
  } else {
    run_parsed(comm, tool, common);
  }
}

/// Ends the job from a rank whose error the others will never hear of.
void abort_job(const Communicator& comm, const Tool& tool, const Error& error) {
  print_diagnostic(tool.name, fmt::format("rank {}: {}", comm.rank(), error.what()));
  TemporaryFile::remove_all();
  MPI_Abort(comm.handle(), static_cast<int>(error.code()));
}

}  // namespace

void check_side_files(const Context& context, const std::vector<std::string>& inputs,
                      const std::vector<std::string>& outputs) {
  std::vector<Option> files = context.options;
  for (const std::string& path : inputs)
    files.push_back({{}, {}, {}, {}, false, Option::Role::input_file, &path});
  for (const std::string& path : outputs)
    files.push_back({{}, {}, {}, {}, false, Option::Role::output_file, &path});
  agree(context.comm, [&] {
    if (context.comm.is_root()) check_files(files);
  });
}

int run_tool(int argc, char** argv, Tool tool) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, which is reported
  const MpiSession session;
  const Communicator comm;
  const Communicator ending;  // separate, as a rank may end while the others are inside a collective

  const std::optional<Error> own = capture_error([&] { parse_and_run(comm, argc, argv, tool); });
  if (!barrier(ending, own ? std::chrono::seconds(10) : std::chrono::nanoseconds::max())) {
    abort_job(ending, tool, *own);
  }
  const std::optional<Error> agreed = capture_error([&] { throw_if_any(ending, own); });
  if (!agreed) return static_cast<int>(ExitCode::success);
  if (ending.is_root()) print_diagnostic(tool.name, agreed->what());
  return static_cast<int>(agreed->code());
}

}  // namespace rankwise
