#include "refine/mesh/element_caps.hpp"

#include "refine/geometry/predicates.hpp"

namespace rankwise::refine {
namespace {

constexpr std::size_t leaf_size = 4;

Point centre_of(const std::array<Point, 3>& corners) { return centroid(corners[0], corners[1], corners[2]); }

bool holds(const std::array<Point, 3>& corners, Point point) {
  const auto [a, b, c] = corners;
  return orientation(a, b, point) >= 0 && orientation(b, c, point) >= 0 && orientation(c, a, point) >= 0;
}

}  // namespace

struct ElementCaps::Query {
  std::array<Point, 3> corners;
  Box box;
  double cap;
};

ElementCaps::ElementCaps(std::vector<Element> elements)
    : elements_(std::move(elements)), nodes_(elements_.size() + 2) {
  build(1, elements_);
}

void ElementCaps::build(std::size_t node, std::span<Element> elements) {
  for (const Element& element : elements) {
    nodes_[node].box.add(box_of(element.corners));
    nodes_[node].least_cap = std::min(nodes_[node].least_cap, element.cap);
  }
  if (elements.size() <= leaf_size) return;
  const auto axis = nodes_[node].box.is_wide() ? &Point::x : &Point::y;
  std::ranges::nth_element(elements, elements.begin() + std::ssize(elements) / 2, {},
                           [&](const Element& element) { return centre_of(element.corners).*axis; });
  build(2 * node, elements.first(elements.size() / 2));
  build(2 * node + 1, elements.subspan(elements.size() / 2));
}

void ElementCaps::search(std::size_t node, std::span<const Element> elements, Query& query) const {
  if (nodes_[node].least_cap >= query.cap || !nodes_[node].box.meets(query.box)) return;
  if (elements.size() > leaf_size) {
    search(2 * node, elements.first(elements.size() / 2), query);
    search(2 * node + 1, elements.subspan(elements.size() / 2), query);
    return;
  }
  for (const Element& element : elements) {
    if (element.cap < query.cap && (holds(element.corners, centre_of(query.corners)) ||
                                    holds(query.corners, centre_of(element.corners))))
      query.cap = element.cap;
  }
}

double ElementCaps::cap_for(const std::array<Point, 3>& corners, double bound) const {
  Query query{corners, box_of(corners), bound};
  search(1, elements_, query);
  return query.cap;
}

}  // namespace rankwise::refine
