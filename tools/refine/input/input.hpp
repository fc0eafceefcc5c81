// What is to be meshed, however it was given.
#pragma once

#include <string>

#include "refine/mesh/element_caps.hpp"
#include "refine/mesh/segments.hpp"

namespace rankwise::refine {

constexpr std::int64_t most_input_points = 4'000'000'000;

/// Products of six lengths must fit in float64.
constexpr double greatest_coordinate = 1e30;
constexpr std::string_view out_of_range = "a coordinate is beyond the limit of 1e30; use a larger unit";

inline bool is_in_range(Point point) {
  return std::max(std::abs(point.x), std::abs(point.y)) <= greatest_coordinate;
}

/// Consecutive points of the input.
struct PointBlock {
  Index first = 0;
  Buffer<Point> points;
  Buffer<double> attributes;
  Buffer<std::int32_t> markers;  ///< empty if the input has none

  Index size() const { return static_cast<Index>(points.size()); }
  auto fields() { return std::tie(first, points, attributes, markers); }
};

/// Calls `visit(k)` for the block's points whose numbers are not among the ascending `others`.
template <class Visit>
void for_all_but(const PointBlock& block, std::span<const Index> others, Visit visit) {
  auto other = std::ranges::lower_bound(others, block.first);
  for (Index k = 0; k < block.size(); ++k) {
    if (other != others.end() && *other == block.first + k) {
      ++other;
    } else {
      visit(k);
    }
  }
}

struct Region {
  Point seed;
  double attribute;
  double cap;  ///< infinite for none
};

/// The attributes of triangles, in rows.
struct ZoneTable {
  std::size_t width = 0;
  std::vector<double> attributes;

  std::span<const double> of(Index zone) const { return {attributes.data() + zone * width, width}; }
  auto fields() { return std::tie(width, attributes); }
};

/// An earlier mesh.
struct Elements {
  std::vector<std::array<Point, 3>> corners;  ///< anticlockwise
  std::vector<Index> zones;                   ///< of each; zone 0 also serves for what no element covers
  ZoneTable table;
  std::vector<ElementCaps::Element> caps;
};

struct Input {
  std::string name;
  std::int64_t count = 0;
  std::size_t width = 0;  ///< the attributes of a point
  int base = 1;           ///< the number of the first point
  bool has_outline = false;
  std::vector<PointBlock> blocks;  ///< this rank's, in order
  std::vector<Index> skipped;      ///< the points that are not to be meshed, in order

  // On rank 0.
  std::vector<Segment> segments;
  std::vector<Point> holes;
  std::vector<Region> regions;
  Elements elements;
};

}  // namespace rankwise::refine
