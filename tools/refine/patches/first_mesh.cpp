#include "refine/patches/first_mesh.hpp"

#include <fmt/core.h>

#include <numeric>

#include "refine/geometry/cells.hpp"
#include "refine/geometry/hull.hpp"

namespace rankwise::refine {
namespace {

constexpr std::int64_t points_in_cell = 1 << 15;

void copy_point(const PointBlock& block, Index k, Vertices& vertices, Index place) {
  vertices.set(place, block.points[k], none, block.first + k,
               {block.attributes.data() + k * vertices.width, vertices.width});
}

/// Points on their way to a patch.
struct Parcel {
  Index key = 0;
  Vertices vertices;

  auto fields() { return std::tie(key, vertices); }
};

Box find_box(const Team& team, const Input& input) {
  Box box;
  const auto own = team.collect<Box>(input.blocks, [](const PointBlock& block, std::vector<Box>& found) {
    found.push_back(box_of(block.points));
  });
  for (const Box& part : joined(all_gather(team.comm, own))) box.add(part);
  if (box.extent() > 0 && box.extent() < 1 / greatest_coordinate)
    throw bad_input(fmt::format("{}: the points span under {}, which is the limit; use a smaller unit",
                                input.name, 1 / greatest_coordinate));
  return box;
}

/// On rank 0.
std::vector<Segment> find_hull(const Team& team, const Input& input) {
  const auto hull = convex_hull(
      team.to_root(team.collect<NumberedPoint>(input.blocks, [&](const PointBlock& block, auto& found) {
        std::vector<NumberedPoint> points;
        points.reserve(block.size());
        for_all_but(block, input.skipped,
                    [&](Index k) { points.push_back({block.points[k], block.first + k}); });
        append(found, convex_hull(std::move(points)));
      })));
  std::vector<Segment> segments;
  for (std::size_t k = 0; k < hull.size(); ++k)
    segments.push_back({{hull[k].number, hull[(k + 1) % hull.size()].number}, 0});
  return segments;
}

/// The ends of rank 0's segments, in order. Nothing if too few other points are left for cells.
std::optional<std::vector<Index>> find_corners(const Team& team, const Input& input,
                                               std::span<const Segment> segments) {
  std::vector<Index> corners = on_root(team.comm, [&] {
    std::vector<bool> is_corner(input.count);
    for (const Segment& segment : segments) is_corner[segment.ends[0]] = is_corner[segment.ends[1]] = true;
    std::vector<Index> found;
    for (Index number = 0; number < input.count; ++number) {
      if (is_corner[number]) found.push_back(number);
    }
    return found;
  });
  if (input.count - std::ssize(input.skipped) - std::ssize(corners) < 2 * points_in_cell) return std::nullopt;
  return corners;
}

/// On rank 0, in order: the `corners`, or else all points that are to be meshed.
Vertices gather_points(const Team& team, const Input& input,
                       const std::optional<std::vector<Index>>& corners) {
  std::vector<Parcel> parcels =
      team.to_root(team.collect<Parcel>(input.blocks, [&](const PointBlock& block, auto& found) {
        std::vector<Index> chosen;
        if (corners) {
          for (auto at = std::ranges::lower_bound(*corners, block.first);
               at != corners->end() && *at - block.first < block.size(); ++at)
            chosen.push_back(*at - block.first);
        } else {
          for_all_but(block, input.skipped, [&](Index k) { chosen.push_back(k); });
        }
        Vertices& vertices = found.emplace_back(Parcel{block.first, {}}).vertices;
        vertices.resize_named(chosen.size(), input.width);
        for (Index place = 0; place < chosen.size(); ++place)
          copy_point(block, chosen[place], vertices, place);
      }));
  std::ranges::sort(parcels, {}, &Parcel::key);
  Vertices points;
  for (const Parcel& parcel : parcels) points.append(parcel.vertices);
  return points;
}

Cells lay_out_cells(const Team& team, const Input& input, std::span<const Index> others) {
  constexpr Index one_in = 128;
  constexpr Index scatter = 2654435761;  // so that the sample does not follow the rows of a grid
  std::vector<Point> own =
      team.collect<Point>(input.blocks, [&](const PointBlock& block, std::vector<Point>& found) {
        for_all_but(block, others, [&](Index k) {
          if ((block.first + k) * scatter < none / one_in) found.push_back(block.points[k]);
        });
      });
  return {joined(all_gather(team.comm, own)),
          static_cast<Index>(round_up((input.count - std::ssize(others)) / points_in_cell, 2))};
}

/// A parcel for each cell that has any of the blocks' points.
void deal_points(std::span<const PointBlock> blocks, std::size_t width, std::span<const Index> others,
                 const Cells& cells, Index first_patch, std::vector<Parcel>& found) {
  std::vector<Index> counts(cells.size());
  std::vector<Buffer<Index>> homes;
  for (const PointBlock& block : blocks) {
    Buffer<Index>& home = homes.emplace_back(block.size());
    for_all_but(block, others, [&](Index k) { ++counts[home[k] = cells.find(block.points[k])]; });
  }
  std::vector<Vertices> dealt(cells.size());
  for (Index cell = 0; cell < cells.size(); ++cell)
    dealt[cell].resize_named(std::exchange(counts[cell], 0), width);
  for (std::size_t b = 0; b < blocks.size(); ++b)
    for_all_but(blocks[b], others,
                [&](Index k) { copy_point(blocks[b], k, dealt[homes[b][k]], counts[homes[b][k]]++); });
  for (Index cell = 0; cell < cells.size(); ++cell) {
    if (counts[cell] > 0) found.push_back({first_patch + cell, std::move(dealt[cell])});
  }
}

/// Returns the fringes on rank 0, in order.
std::vector<Fringe> make_cores(const Team& team, const Input& input, const Tolerance& tolerance,
                               double margin, std::span<const Index> corners, std::span<const Line> segments,
                               Patches& patches) {
  std::vector<Index> others;
  std::ranges::set_union(corners, input.skipped, std::back_inserter(others));
  const Cells cells = lay_out_cells(team, input, others);
  const Index first = patches.add(team, cells.size());
  std::vector<std::span<const PointBlock>> shares;
  for (int worker = 0; worker < team.threads; ++worker) {
    const Range share = block_range(std::ssize(input.blocks), team.threads, worker);
    shares.push_back(std::span(input.blocks).subspan(share.begin, share.size()));
  }
  std::vector<Parcel> parcels =
      team.deliver(team.collect<Parcel>(shares,
                                        [&](std::span<const PointBlock> blocks, auto& found) {
                                          deal_points(blocks, input.width, others, cells, first, found);
                                        }),
                   &Parcel::key);
  std::ranges::sort(parcels, {}, &Parcel::key);
  std::vector<Fringe> fringes = team.to_root(
      team.collect<Fringe>(runs_of(parcels, &Parcel::key), [&](std::span<Parcel> run, auto& found) {
        Vertices points = std::move(run.front().vertices);
        for (Parcel& parcel : run.subspan(1)) points.append(std::exchange(parcel.vertices, {}));
        found.push_back(
            make_core(points, tolerance, margin, segments, run.front().key, patches[run.front().key]));
      }));
  std::ranges::sort(fringes, {}, &Fringe::patch);
  return fringes;
}

}  // namespace

Survey make_first_mesh(const Team& team, const Input& input, const Settings& settings, Patches& patches) {
  const Tolerance usual = Tolerance::for_box(find_box(team, input), settings.snap);
  // Plain triangulation computes no point, so it can tell any two apart.
  const bool is_exact =
      !input.has_outline && settings.min_angle == 0 && std::isinf(settings.max_area) && settings.snap == 0;
  const Tolerance tolerance = is_exact ? Tolerance() : usual;
  std::vector<Segment> segments = input.segments;
  if (settings.convex_hull || !input.has_outline) append(segments, find_hull(team, input));

  patches.add(team, 1);
  // Snapping may bend a segment farther than any margin.
  const auto corners = settings.snap == 0 ? find_corners(team, input, segments) : std::nullopt;
  Vertices points = gather_points(team, input, corners);
  std::vector<Fringe> fringes;
  if (corners) {
    const std::vector<Line> lines = on_root(team.comm, [&] {
      const auto point_at = [&](Index number) {
        return points.points[std::ranges::lower_bound(*corners, number) - corners->begin()];
      };
      std::vector<Line> found;
      for (const Segment& segment : segments)
        found.push_back({point_at(segment.ends[0]), point_at(segment.ends[1])});
      return found;
    });
    fringes = make_cores(team, input, tolerance, 256 * usual.to_segment, *corners, lines, patches);
  }

  Seam seam = agree(team.comm, [&] {
    return team.comm.is_root() ? make_seam(input, settings, tolerance, std::move(points), std::move(segments),
                                           fringes, team.job)
                               : Seam();
  });
  patches[0] = std::move(seam.patch);
  broadcast(team.comm, seam.survey);
  const auto patch_of = [](const Joint& joint) { return joint.in_core.patch; };
  std::vector<Joint> joints = team.deliver(std::move(seam.joints), patch_of);
  team.share(runs_of(joints, patch_of), [&](std::span<const Joint> run, int) {
    join_core(patches[patch_of(run.front())], run, seam.survey.domain.zone_caps.size() > 1);
  });
  return std::move(seam.survey);
}

}  // namespace rankwise::refine
