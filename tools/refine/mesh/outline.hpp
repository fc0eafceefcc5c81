// The input's segments, once they meet only at their ends. Every rank has them all, as they decide where a
// wall is split and which skinny triangles no refinement could mend.
//
// Segments at an acute corner are split on concentric shells (Ruppert, "A Delaunay refinement algorithm for
// quality 2-dimensional mesh generation", 1995), and a triangle that spans a sharp corner along one shell is
// left alone (Miller, Pav and Walkington, "When and why Ruppert's algorithm works", 2003).
#pragma once

#include "refine/mesh/mesh.hpp"

namespace rankwise::refine {

/// Why a triangle stays under the angle.
enum class Excuse { missing, sharp_corner, sliver };

/// A site is a segment's number or, counting on from those, a corner's.
class Outline {
 public:
  struct Corner {
    Point point;
    std::int32_t marker;
  };

  struct Side {
    std::array<Index, 2> corners;
    std::int32_t marker;  ///< for the output
  };

  Outline() = default;
  Outline(std::vector<Corner> corners, std::vector<Side> sides);

  const Box& box() const { return box_; }
  Index segments() const { return static_cast<Index>(sides_.size()); }
  std::int32_t marker(Index site) const {
    return site == none ? 0 : site < segments() ? sides_[site].marker : corners_[site - segments()].marker;
  }

  /// Where to split the part of a segment between two vertices.
  Point split_point(Index segment, std::array<Point, 2> ends, std::array<Index, 2> sites) const;

  /// For a triangle whose shortest edge is opposite its first corner.
  Excuse excuse(const std::array<Point, 3>& points, const std::array<Index, 3>& sites) const;

  auto fields() { return std::tie(corners_, sides_, starts_, incident_, is_acute_, box_); }

 private:
  /// For a site on a segment, the result points to the argument.
  std::span<const Index> segments_at(const Index& site) const;

  Point way_from(Index corner, Index segment) const;
  Index shared_corner(Index first, Index second) const;
  bool spans_sharp_corner(Index first, Index second, Point a, Point b) const;
  double overlap(Index first, Index second) const;
  bool ends_in_corner(Index first, Index second) const;
  Excuse fills_sliver(Index first, Index second, Point on_second, double height) const;

  std::vector<Corner> corners_;
  std::vector<Side> sides_;
  std::vector<Index> starts_;    ///< of each corner's part of `incident_`
  std::vector<Index> incident_;  ///< segments
  std::vector<char> is_acute_;
  Box box_;
};

}  // namespace rankwise::refine
