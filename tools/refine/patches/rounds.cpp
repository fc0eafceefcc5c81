#include "refine/patches/rounds.hpp"

#include <fmt/core.h>

#include "refine/patches/band.hpp"
#include "refine/patches/pieces.hpp"

namespace rankwise::refine {
namespace {

// Work is counted in the triangles that there will be.
constexpr double work_per_sample = 256;
constexpr double least_cell_work = 1 << 14;
constexpr double most_cell_work = 1 << 17;
constexpr double enough_cells = 16;
constexpr int usual_rings = 5;

/// Adds a centroid for every `work_per_sample`.
void sample_work(const Mesh& mesh, const Taken& taken, const Quality& quality, std::vector<Point>& sample) {
  constexpr double work_if_skinny = 4;
  const std::size_t stride = taken.slots.size() > 4096 ? 5 : 1;
  // Each patch starts at another phase, so that small ones count on average.
  double work = work_per_sample * std::fmod(taken.patch * std::numbers::phi, 1);
  for (std::size_t k = 0; k < taken.slots.size(); k += stride) {
    const auto points = mesh.points_of(taken.slots[k]);
    const Shape shape = shape_of(points);
    const double cap = quality.cap(mesh, taken.slots[k], shape.area);
    const double by_area =
        shape.area > cap ? std::min(triangles_per_cap * shape.area / cap, least_cell_work) : 0;
    work += static_cast<double>(stride) * std::max(by_area, quality.is_skinny(shape) ? work_if_skinny : 1);
    for (; work >= work_per_sample; work -= work_per_sample)
      sample.push_back(centroid(points[0], points[1], points[2]));
  }
}

class Rounds {
 public:
  Rounds(const Team& team, Patches& patches, const Quality& quality, Schedule schedule, const Limits& limits)
      : team_(team),
        patches_(patches),
        quality_(quality),
        schedule_(schedule),
        limits_(limits),
        workspaces_(team.threads) {}

  bool run(double expected, Effort& effort) {
    team_.share(patches_.own(), [&](Index id, int) {
      patches_[id].leftovers = {find_bad_triangles(patches_[id].mesh, quality_), {}};
    });
    for (; patches_.total(team_, [](const Patch& patch) { return patch.leftovers.waiting.size(); }) > 0;
         ++round_) {
      const std::int64_t points_left = limits_.points - patches_.total(team_, &Patch::made);
      if (points_left <= 0) return false;
      triangles_ = static_cast<double>(patches_.total(team_, &Patch::live));
      team_.job.progress(triangles_, expected > triangles_ ? expected : 0, "triangles");
      effort.tally.add(run_round(points_left));
      ++effort.rounds;
    }
    return true;
  }

 private:
  struct Layout {
    Cells cells;
    double cell_work;  ///< at most, about
    double mean_work;
  };

  Layout lay_out(const std::vector<Taken>& band, double band_size) const {
    std::vector<Point> sample = joined(
        all_gather(team_.comm, team_.collect<Point>(band, [&](const Taken& taken, std::vector<Point>& found) {
          sample_work(patches_[taken.patch].mesh, taken, quality_, found);
        })));
    const double work = work_per_sample * static_cast<double>(sample.size());
    if (triangles_ + std::min(work - band_size, 2 * static_cast<double>(limits_.points)) >
        limits_.triangles) {
      throw failure(
          fmt::format("out of memory, as the mesh needs over {:.3g} triangles; ask for less, give "
                      "--max-points, or use more nodes",
                      limits_.triangles));
    }
    const double cell_work =
        std::ldexp(std::clamp(work / enough_cells, least_cell_work, most_cell_work), caution_);
    // Multiples of this angle keep far from one another and from right angles. Exact arithmetic makes it
    // everywhere alike.
    Point axis{1, 0};
    for (int turn = 0; turn < round_ % 16; ++turn)
      axis = {0.8 * axis.x - 0.6 * axis.y, 0.6 * axis.x + 0.8 * axis.y};
    // An even number of cells suits the usual numbers of workers.
    const auto count = static_cast<std::int64_t>(work / cell_work);
    return {Cells(std::move(sample), static_cast<Index>(count > 1 ? round_up(count, 2) : 1), axis), cell_work,
            work / static_cast<double>(std::max<std::int64_t>(count, 1))};
  }

  Tally run_round(std::int64_t points_left) {
    const std::vector<Taken> band = take_band(team_, patches_, usual_rings << caution_);
    std::int64_t band_size = 0;
    for (const Taken& taken : band) band_size += std::ssize(taken.slots);
    band_size = team_.sum(band_size);
    const Layout layout = lay_out(band, static_cast<double>(band_size));
    const Index first = patches_.add(team_, layout.cells.size());
    std::vector<Piece> pieces =
        team_.deliver(team_.collect<Piece>(band,
                                           [&](const Taken& taken, std::vector<Piece>& found) {
                                             cut(patches_[taken.patch], taken.patch, taken.slots,
                                                 layout.cells, first, found);
                                           }),
                      &Piece::target);
    std::ranges::sort(pieces, {}, [](const Piece& piece) { return std::pair(piece.target, piece.source); });

    // A cell that outgrows its estimate stops, and what it leaves is dealt out again.
    const Tally tally = refine_cells(runs_of(pieces, &Piece::target), layout.mean_work, [&](Index id) {
      const Range share =
          block_range(points_left, static_cast<int>(layout.cells.size()), static_cast<int>(id - first));
      return static_cast<Index>(std::min({static_cast<double>(share.size()), 2 * layout.cell_work, 0x1p26}));
    });
    // Cavities that are large for their cells get wider bands and larger cells, up to one that holds the
    // whole mesh.
    const std::int64_t commits = team_.sum(tally.commits);
    constexpr int most_caution = 26;
    caution_ = std::clamp(caution_ + (100 * commits < band_size ? 1 : -1), 0, most_caution);
    return tally;
  }

  template <class MostPoints>
  Tally refine_cells(const std::vector<std::span<Piece>>& cells, double work, MostPoints most_points) {
    // Speculation puts all threads into one cell at a time.
    const bool speculates = schedule_ != Schedule::cells;
    const Team hands{team_.comm, team_.job, speculates ? 1 : team_.threads};
    std::vector<std::vector<Port>> borders(hands.threads);
    std::vector<Tally> tallies(hands.threads);
    hands.share(cells, [&](std::span<Piece> pieces, int worker) {
      const Index id = pieces.front().target;
      Mesh& mesh = workspaces_[worker].mesh;
      std::vector<Port> ports = join(pieces, mesh);
      tallies[worker].add(refine(mesh, quality_,
                                 {most_points(id), false, schedule_, speculates ? team_.threads : 1, work},
                                 patches_[id].leftovers));
      for (std::size_t k = 0; k < ports.size(); ++k) ports[k].now.edge = mesh.walls[k].sides[0];
      append(borders[worker], ports);
      patches_[id].store(mesh);
    });
    relink(team_, patches_, joined(std::move(borders)));
    Tally sum;
    for (const Tally& tally : tallies) sum.add(tally);
    return sum;
  }

  struct alignas(64) Workspace {
    Mesh mesh;
  };

  const Team& team_;
  Patches& patches_;
  const Quality& quality_;
  Schedule schedule_;
  Limits limits_;
  std::vector<Workspace> workspaces_;
  int round_ = 0;
  int caution_ = 0;
  double triangles_ = 0;
};

}  // namespace

bool refine_in_rounds(const Team& team, Patches& patches, const Quality& quality, Schedule schedule,
                      const Limits& limits, double expected, Effort& effort) {
  return Rounds(team, patches, quality, schedule, limits).run(expected, effort);
}

}  // namespace rankwise::refine
