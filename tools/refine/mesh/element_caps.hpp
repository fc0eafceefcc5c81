// Area caps that go with the elements of an earlier mesh. A cap binds a triangle whose centroid is in the
// element. So that a small element is not overlooked, it also binds the triangle that holds the element's own
// centroid.
#pragma once

#include <array>
#include <tuple>
#include <vector>

#include "refine/geometry/point.hpp"

namespace rankwise::refine {

class ElementCaps {
 public:
  struct Element {
    std::array<Point, 3> corners;  ///< anticlockwise
    Point centre;
    double cap;
  };

  ElementCaps() = default;
  explicit ElementCaps(std::vector<Element> elements);

  bool empty() const { return elements_.empty(); }
  std::span<const Element> elements() const { return elements_; }

  /// The least cap that binds the triangle and is under `bound`, or else that.
  double cap_for(const std::array<Point, 3>& corners, double bound) const;

  auto fields() { return std::tie(elements_, nodes_); }

 private:
  /// Of a tree in which node n has the children 2n and 2n + 1, with half of its elements each.
  struct Node {
    Box box;
    double least_cap = INFINITY;
  };

  struct Query;

  void build(std::size_t node, std::span<Element> elements, Box centres);
  void search(std::size_t node, std::span<const Element> elements, Query& query) const;

  std::vector<Element> elements_;
  std::vector<Node> nodes_;
};

}  // namespace rankwise::refine
