#include "refine/meshing.hpp"

#include <fmt/core.h>

#include "job/memory.hpp"
#include "refine/patches/first_mesh.hpp"

namespace rankwise::refine {
namespace {

/// Up to this angle refinement ends in practice. Beyond it, it may go on for ever.
constexpr double safe_angle = 33;

constexpr double most_triangles = 1e12;

struct Attempt {
  Result result;
  bool is_finished = true;
};

void check_size(double triangles, double room) {
  if (triangles <= std::min(room, most_triangles)) return;
  const std::string need = fmt::format("the caps on area ask for about {:.2g} triangles", triangles);
  if (triangles > most_triangles)
    throw bad_input(fmt::format("{}, and the limit is {:.0e}; raise them", need, most_triangles));
  throw failure(
      fmt::format("out of memory, as {} and only {:.2g} fit; raise the caps, or use more nodes", need, room));
}

/// Cells need triangles that are much smaller than they are, so caps on area come down in stages. That also
/// spreads the points, if there are too few.
std::vector<double> coarse_stages(double triangles, std::int64_t most_points) {
  constexpr double step = 64;
  const auto few = static_cast<double>(std::clamp<std::int64_t>(most_points / 4, 1, 1 << 15));
  std::vector<double> stages;
  for (double coarseness = 1; triangles > few * coarseness;)
    stages.insert(stages.begin(), coarseness *= step);
  return stages;
}

Attempt try_mesh(const Team& team, const Input& input, const Settings& settings, Effort& effort) {
  Attempt attempt;
  Result& result = attempt.result;
  result.survey = make_first_mesh(team, input, settings, result.patches);
  if (settings.min_angle == 0 && result.survey.capped_triangles == 0) return attempt;

  const Limits limits{settings.max_points.value_or(INT64_MAX) - input.count,
                      find_memory(team.comm).of_rank * team.comm.size() / bytes_per_triangle};
  const double expected = triangles_per_cap * result.survey.capped_triangles;
  check_size(std::min(expected, 2 * static_cast<double>(limits.points)), limits.triangles);
  const auto run_stage = [&](double angle, double coarseness) {
    return refine_in_rounds(team, result.patches, Quality(result.survey.domain, angle, coarseness),
                            settings.schedule, limits, expected, effort);
  };
  attempt.is_finished = std::ranges::all_of(coarse_stages(std::min(expected, 1e100), limits.points),
                                            [&](double coarseness) { return run_stage(0, coarseness); }) &&
                        run_stage(settings.min_angle, 1);
  return attempt;
}

std::int64_t count_bad(const Team& team, const Result& result, double angle) {
  const Quality quality(result.survey.domain, angle, 1);
  return result.patches.total(
      team, [&](const Patch& patch) { return find_bad_triangles(patch.mesh, quality).size(); });
}

std::string triangles_that(std::int64_t count, std::string_view verb) {
  return count == 1 ? fmt::format("1 triangle {}s", verb) : fmt::format("{} triangles {}", count, verb);
}

/// Notes the triangles at sharp corners, and returns what is wrong with the others that could not be mended.
std::string describe_flaws(const Team& team, const Result& result, double angle) {
  struct Flaws {
    std::int64_t cornered = 0;
    std::int64_t others = 0;
    Point least{INFINITY, INFINITY};
  } own;
  for (const Index id : result.patches.own()) {
    const Mesh& mesh = result.patches[id].mesh;
    for (const auto [triangle, excuse] : result.patches[id].leftovers.flaws) {
      if (!mesh.triangles[triangle].is_live()) continue;
      ++(excuse == Excuse::sharp_corner ? own.cornered : own.others);
      if (excuse != Excuse::sharp_corner) own.least = std::min(own.least, mesh.points_of(triangle)[0]);
    }
  }
  const std::int64_t cornered = team.sum(own.cornered);
  const std::int64_t others = team.sum(own.others);
  const Point least = std::ranges::min(all_gather(team.comm, own.least));
  team.job.count("at_sharp_corners", own.cornered);
  team.job.count("unmended", own.others);
  if (cornered > 0)
    team.job.note(fmt::format("{} under {} degrees, at sharp corners of the input",
                              triangles_that(cornered, "stay"), angle));
  if (others == 0) return "";
  return fmt::format(
      "{} too skinny or too large, as near ({}, {}), where points or segments nearly touch; join those with "
      "--snap",
      triangles_that(others, "stay"), least.x, least.y);
}

}  // namespace

Result make_mesh(const Team& team, const Input& input, const Settings& settings) {
  Effort effort;
  Settings safe = settings;
  safe.min_angle = std::min(settings.min_angle, safe_angle);
  Attempt attempt = try_mesh(team, input, safe, effort);
  bool is_reached = settings.min_angle == safe.min_angle;
  // The safe mesh tells how many points mean that refinement is running away, and is the one to keep if it
  // does.
  if (!is_reached && attempt.is_finished) {
    const std::int64_t runaway =
        5 * (input.count + attempt.result.patches.total(team, &Patch::made)) + 20'000;
    Settings bold = settings;
    bold.max_points = std::min(settings.max_points.value_or(runaway), runaway);
    Job quiet;
    Attempt second = try_mesh({team.comm, quiet, team.threads}, input, bold, effort);
    is_reached = second.is_finished;
    if (is_reached) attempt = std::move(second);
  }

  Result& result = attempt.result;
  if (attempt.is_finished && is_reached) {
    result.shortfall = describe_flaws(team, result, settings.min_angle);
  } else if (const std::int64_t bad = count_bad(team, result, settings.min_angle); bad > 0) {
    team.job.count("unmended", team.comm.is_root() ? bad : 0);
    result.shortfall =
        attempt.is_finished
            ? fmt::format(
                  "{} degrees cannot be reached{}, so the mesh is that for {}, and {} under it; lower "
                  "--min-angle",
                  settings.min_angle, settings.max_points ? " within --max-points" : "", safe_angle,
                  triangles_that(bad, "stay"))
            : fmt::format("the mesh has reached --max-points {}, and {} too skinny or too large; raise it",
                          *settings.max_points, triangles_that(bad, "stay"));
  }
  team.job.count("commits", effort.tally.commits);
  team.job.count("aborts", effort.tally.aborts);
  team.job.count("rounds", team.comm.is_root() ? effort.rounds : 0);
  return std::move(result);
}

}  // namespace rankwise::refine
