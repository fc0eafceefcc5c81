#include "refine/mesh/outline.hpp"

#include <numeric>

namespace rankwise::refine {
namespace {

/// Between segments, a gap is a sliver if it is this share of its length or less...
constexpr double sliver_slope = 1e-3;

/// ...and they meet, or it is also this share of the whole outline.
constexpr double sliver_width = 1e-6;

}  // namespace

Outline::Outline(std::vector<Corner> corners, std::vector<Side> sides)
    : corners_(std::move(corners)),
      sides_(std::move(sides)),
      starts_(corners_.size() + 1),
      incident_(2 * sides_.size()) {
  for (const Corner& corner : corners_) box_.add(corner.point);
  for (const Side& side : sides_) {
    for (const Index corner : side.corners) ++starts_[corner];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (Index segment = 0; segment < segments(); ++segment) {
    for (const Index corner : sides_[segment].corners) incident_[--starts_[corner]] = segment;
  }
  // Among any five segments, two make an acute angle.
  for (Index corner = 0; corner < corners_.size(); ++corner) {
    const std::span<const Index> around = segments_at(segments() + corner);
    bool is_acute = around.size() >= 5;
    for (std::size_t i = 0; !is_acute && i < around.size(); ++i) {
      const Point way = way_from(corner, around[i]);
      is_acute = std::ranges::any_of(around.first(i), [&](Index other) {
        return dot(way, way_from(corner, other)) > 1e-6 * std::abs(cross(way, way_from(corner, other)));
      });
    }
    is_acute_.push_back(is_acute ? 1 : 0);
  }
}

std::span<const Index> Outline::segments_at(const Index& site) const {
  if (site == none) return {};
  if (site < segments()) return {&site, 1};
  return {incident_.data() + starts_[site - segments()], incident_.data() + starts_[site - segments() + 1]};
}

Point Outline::way_from(Index corner, Index segment) const {
  const auto [a, b] = sides_[segment].corners;
  return corners_[a == corner ? b : a].point - corners_[corner].point;
}

Index Outline::shared_corner(Index first, Index second) const {
  const auto shared = std::ranges::find_first_of(sides_[first].corners, sides_[second].corners);
  return shared != sides_[first].corners.end() ? *shared : none;
}

/// It is measured along the whole segment, so that the errors of earlier splits do not add up.
Point Outline::split_point(Index segment, std::array<Point, 2> ends, std::array<Index, 2> sites) const {
  const auto is_acute = [&](Index site) { return site >= segments() && is_acute_[site - segments()] != 0; };
  const bool is_on_shell = is_acute(sites[0]) != is_acute(sites[1]);
  const auto [a, b] = sides_[segment].corners;
  const Index nearer = square(corners_[a].point - ends[0]) < square(corners_[b].point - ends[0]) ? a : b;
  const Index corner = is_on_shell ? sites[is_acute(sites[0]) ? 0 : 1] - segments() : nearer;
  const Point way = way_from(corner, segment);
  const double share =
      is_on_shell ? std::ldexp(1.0, std::ilogb(length(ends[1] - ends[0]) * 2 / 3)) / length(way)
                  : dot((ends[0] - corners_[corner].point) + (ends[1] - corners_[corner].point), way) /
                        (2 * square(way));
  return corners_[corner].point + share * way;
}

bool Outline::spans_sharp_corner(Index first, Index second, Point a, Point b) const {
  const Index corner = shared_corner(first, second);
  if (corner == none) return false;
  const double radius = length(a - corners_[corner].point);
  return length(b - a) < radius && std::abs(length(b - corners_[corner].point) - radius) < 1e-3 * radius;
}

/// How far the segments run side by side, or 0 if they are not nearly parallel.
double Outline::overlap(Index first, Index second) const {
  const Index start = sides_[first].corners[0];
  const Point way = way_from(start, first);
  const Point from = corners_[sides_[second].corners[0]].point - corners_[start].point;
  const Point to = corners_[sides_[second].corners[1]].point - corners_[start].point;
  const auto [low, high] = std::minmax({dot(from, way), dot(to, way)});
  if (first == second || std::abs(cross(way, to - from)) >= sliver_slope * (high - low)) return 0;
  return std::max(std::min(high, square(way)) - std::max(low, 0.0), 0.0) / length(way);
}

/// Follows a sliver along the segments on both its sides, for a while, to see whether they meet.
bool Outline::ends_in_corner(Index first, Index second) const {
  constexpr std::size_t most_pairs = 64;
  const auto touching = [&](Index segment) {
    std::vector<Index> found;
    for (const Index corner : sides_[segment].corners) append(found, segments_at(segments() + corner));
    return found;
  };
  std::vector<std::array<Index, 2>> pairs{{first, second}};
  for (std::size_t k = 0; k < std::min(pairs.size(), most_pairs); ++k) {
    if (shared_corner(pairs[k][0], pairs[k][1]) != none) return true;
    const std::vector<Index> opposite = touching(pairs[k][1]);
    for (const Index a : touching(pairs[k][0])) {
      for (const Index b : opposite) {
        if (overlap(a, b) > 0 && std::ranges::count(pairs, std::array{a, b}) == 0) pairs.push_back({a, b});
      }
    }
  }
  return false;
}

Excuse Outline::fills_sliver(Index first, Index second, Point on_second, double height) const {
  const Index start = sides_[first].corners[0];
  const Point way = way_from(start, first);
  const double width =
      std::max(height, std::abs(cross(way, on_second - corners_[start].point)) / length(way));
  if (width >= sliver_slope * overlap(first, second)) return Excuse::missing;
  if (shared_corner(first, second) != none) return Excuse::sharp_corner;
  if (width >= sliver_width * box_.extent()) return Excuse::missing;
  return ends_in_corner(first, second) ? Excuse::sharp_corner : Excuse::sliver;
}

Excuse Outline::excuse(const std::array<Point, 3>& points, const std::array<Index, 3>& sites) const {
  for (const Index first : segments_at(sites[1])) {
    for (const Index second : segments_at(sites[2])) {
      if (first != second && spans_sharp_corner(first, second, points[1], points[2]))
        return Excuse::sharp_corner;
    }
  }
  if (sites[0] == none) return Excuse::missing;
  const double height = std::max(2 * area(points[0], points[1], points[2]), 0.0) /
                        std::sqrt(std::max(square(points[1] - points[0]), square(points[2] - points[0])));
  // No sliver is longer than the segments beside it.
  const auto is_long = [&](Index segment) {
    return height * height <
           sliver_slope * sliver_slope * square(way_from(sides_[segment].corners[0], segment));
  };
  if (std::ranges::none_of(segments_at(sites[0]), is_long)) return Excuse::missing;
  Excuse found = Excuse::missing;
  for (int k = 0; k < 3; ++k) {
    for (const Index first : segments_at(sites[k])) {
      for (const Index second : segments_at(sites[(k + 1) % 3])) {
        const Excuse excuse = fills_sliver(first, second, points[(k + 1) % 3], height);
        if (excuse == Excuse::sharp_corner) return excuse;
        found = std::max(found, excuse);
      }
    }
  }
  return found;
}

}  // namespace rankwise::refine
