#include <fmt/core.h>

#include "cli/table_options.hpp"
#include "refine/input/read.hpp"
#include "refine/output/formats.hpp"

using namespace rankwise;
using namespace rankwise::refine;

namespace {

enum class Format { msh, ele, vtu, svg };

const std::vector<std::pair<std::string, Format>>& formats() {
  static const std::vector<std::pair<std::string, Format>> all{
      {"msh", Format::msh}, {"ele", Format::ele}, {"vtu", Format::vtu}, {"svg", Format::svg}};
  return all;
}

struct Request {
  Source source;
  Settings settings;
  Listing listing;
  std::optional<Format> format;
  int threads = 1;
};

Option real_option(std::string name, std::string value_name, double& target, bool (*is_allowed)(double),
                   std::string advice, std::string help) {
  const auto store = [&target, is_allowed, advice = std::move(advice)](const std::string& text) {
    target = parse_real_number(text);
    if (!is_allowed(target)) throw bad_input(advice);
  };
  return {std::move(name), std::move(value_name), std::move(help), store};
}

std::vector<Option> options_for(Request& request) {
  Settings& settings = request.settings;
  std::vector<Option> options{
      input_option("INPUT", request.source.path, "Triangle's .poly, .node or .ele, or a table of points"),
      real_option(
          "--min-angle", "DEGREES", settings.min_angle,
          [](double angle) { return angle >= 0 && angle <= 60; }, "give an angle from 0 to 60",
          "The least angle; 0 only triangulates (default: 30)"),
      real_option(
          "--max-area", "A", settings.max_area, [](double area) { return area > 0; }, "give an area above 0",
          "The greatest area of a triangle"),
      integer_option<std::int64_t>("--max-points", "N", settings.max_points, 0, 1'000'000'000'000'000,
                                   "Stop at this many vertices, the input's included"),
      flag_option("--convex-hull", settings.convex_hull,
                  "Mesh the convex hull, and not only what segments enclose"),
      real_option(
          "--snap", "D", settings.snap,
          [](double distance) { return distance >= 0 && distance <= greatest_coordinate; },
          "give a distance from 0 to 1e30", "Join points and segments that are nearer than this"),
      integer_option<int>("--threads", "N", request.threads, 1, 1024, "Threads on each rank (default: 1)"),
      choice_option<Schedule>("--schedule", settings.schedule,
                              {{"cells", Schedule::cells},
                               {"stack", Schedule::stack},
                               {"queue", Schedule::queue},
                               {"random", Schedule::random}},
                              "Whole cells (the default, and reproducible), or speculation in this order"),
      choice_option<bool>("--order", request.listing.has_midpoints, {{"1", false}, {"2", true}},
                          "2 adds a node in the middle of each edge"),
      flag_option("--neighbors", request.listing.has_neighbors, "Write a .neigh file beside the .ele"),
      flag_option("--edges", request.listing.has_edges, "Write a .edge file beside the .ele"),
      flag_option("--drop-unused", request.listing.drops_unused,
                  "Leave out the input's points that are in no triangle"),
      choice_option<Format>("--format", request.format, formats(),
                            "The output's format (default: by the extension of -o, else msh)"),
      list_option("--columns", "X,Y,...", request.source.columns,
                  "A table's coordinates, and then any attributes")};
  std::ranges::move(table_input_options(request.source.table), std::back_inserter(options));
  return options;
}

Format choose_format(const Request& request, const std::string& path) {
  if (request.format) return *request.format;
  const std::string extension = format_extension(path);
  if (extension.empty()) return Format::msh;
  const auto found = std::ranges::find(formats(), extension, &std::pair<std::string, Format>::first);
  if (found == formats().end())
    throw bad_input(
        path + ": no format has this extension; end the name in .ele, .msh, .vtu or .svg, or give --format");
  return found->second;
}

std::vector<std::string> side_extensions(const Listing& listing, Format format, const std::string& path) {
  if (format != Format::ele) {
    if (listing.has_neighbors || listing.has_edges)
      throw bad_input("--neighbors and --edges write files beside a .ele; give -o NAME.ele");
    return {};
  }
  if (path == "-" || path.starts_with("/dev/"))
    throw bad_input("a .ele has files beside it; give -o NAME.ele");
  std::vector<std::string> extensions{"node", "poly"};
  if (listing.has_neighbors) extensions.emplace_back("neigh");
  if (listing.has_edges) extensions.emplace_back("edge");
  return extensions;
}

void run(const Request& request, Context& context) {
  const Team team{context.comm, context.job, request.threads};
  context.job.set_threads(request.threads);
  const Format format = choose_format(request, context.output_path);
  const std::vector<std::string> extensions = side_extensions(request.listing, format, context.output_path);
  std::vector<std::string> side_inputs;
  const Input input = read_input(team, request.source, side_inputs);

  std::vector<std::string> side_outputs;
  for (const std::string& extension : extensions)
    side_outputs.push_back(sibling_of(context.output_path, extension));
  check_side_files(context, side_inputs, side_outputs);
  std::map<std::string, OrderedOutput> beside;
  for (std::size_t k = 0; k < extensions.size(); ++k)
    beside.try_emplace(extensions[k], context.comm, context.job, side_outputs[k]);

  const Result result = make_mesh(team, input, request.settings);
  context.shortfall = result.shortfall;

  const auto phase = context.job.enter(Phase::write);
  Printer printer(team, input, result, request.listing);
  context.job.record("points", context.comm.is_root() ? printer.numbering().nodes() : 0);
  context.job.record("triangles", context.comm.is_root() ? printer.numbering().count(Kind::triangles) : 0);
  if (format == Format::ele) {
    write_triangle_files(printer, context.output, beside);
  } else {
    (format == Format::msh   ? write_gmsh
     : format == Format::vtu ? write_vtu
                             : write_svg)(printer, context.output);
  }
  for (auto& [extension, output] : beside) output.commit();
}

}  // namespace

int main(int argc, char** argv) {
  Request request;
  return run_tool(
      argc, argv,
      {.name = "rw-refine",
       .summary =
           "Makes a constrained Delaunay mesh of a plane domain, with no small angle and no large triangle.",
       .options = options_for(request),
       .examples = {"rw-refine data/lake.poly --format svg",
                    "mpirun -np 2 rw-refine data/lake.poly --min-angle 33 --max-area 0.001",
                    "rw-random --count 100 --dist disc | rw-refine --min-angle 0"},
       .run = std::bind_front(run, std::cref(request))});
}
