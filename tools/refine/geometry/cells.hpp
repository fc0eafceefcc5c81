// The plane cut into cells of equal work: a k-d tree on a sample of it (Bentley, "Multidimensional binary
// search trees used for associative searching", 1975).
#pragma once

#include <cstdint>
#include <vector>

#include "refine/geometry/point.hpp"

namespace rankwise::refine {

class Cells {
 public:
  /// About `count` cells, whatever the sample's order. They are cut along and across the direction `axis`.
  Cells(std::vector<Point> sample, std::uint32_t count, Point axis = {1, 0});

  std::uint32_t size() const { return size_; }

  std::uint32_t find(Point point) const {
    const Point at = along_axes(point);
    std::uint32_t node = 0;
    while (nodes_[node].kind != Node::leaf) {
      const Node& cut = nodes_[node];
      node = cut.next + ((cut.kind == Node::cuts_x ? at.x : at.y) < cut.at ? 0 : 1);
    }
    return nodes_[node].next;
  }

 private:
  struct Node {
    enum { leaf, cuts_x, cuts_y } kind = leaf;
    std::uint32_t next = 0;  ///< the first of its two children, or a leaf's number
    double at = 0;
  };

  Point along_axes(Point point) const { return {dot(axis_, point), cross(axis_, point)}; }
  void cut(std::uint32_t node, std::span<Point> sample, std::uint32_t count);

  Point axis_;
  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::uint32_t size_ = 0;
};

}  // namespace rankwise::refine
