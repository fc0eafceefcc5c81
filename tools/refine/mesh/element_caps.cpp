#include "refine/mesh/element_caps.hpp"

#include "refine/geometry/predicates.hpp"

namespace rankwise::refine {
namespace {

constexpr std::size_t leaf_size = 4;

}  // namespace

struct ElementCaps::Query {
  std::array<Point, 3> corners;
  Point centre;
  Box box;
  double cap;
};

ElementCaps::ElementCaps(std::vector<Element> elements)
    : elements_(std::move(elements)), nodes_(elements_.size() + 2) {
  Box centres;
  for (const Element& element : elements_) centres.add(element.centre);
  build(1, elements_, centres);
}

void ElementCaps::build(std::size_t node, std::span<Element> elements, Box centres) {
  const auto take_in = [&](const Box& box, double cap) {
    nodes_[node].box.add(box);
    nodes_[node].least_cap = std::min(nodes_[node].least_cap, cap);
  };
  if (elements.size() <= leaf_size) {
    for (const Element& element : elements) take_in(box_of(element.corners), element.cap);
    return;
  }
  const auto axis = centres.is_wide() ? &Point::x : &Point::y;
  const auto middle = elements.begin() + std::ssize(elements) / 2;
  std::ranges::nth_element(elements, middle, {},
                           [=](const Element& element) { return element.centre.*axis; });
  Box upper = centres;
  upper.low.*axis = centres.high.*axis = middle->centre.*axis;
  build(2 * node, {elements.begin(), middle}, centres);
  build(2 * node + 1, {middle, elements.end()}, upper);
  for (const std::size_t child : {2 * node, 2 * node + 1})
    take_in(nodes_[child].box, nodes_[child].least_cap);
}

void ElementCaps::search(std::size_t node, std::span<const Element> elements, Query& query) const {
  if (nodes_[node].least_cap >= query.cap || !nodes_[node].box.meets(query.box)) return;
  if (elements.size() > leaf_size) {
    search(2 * node, elements.first(elements.size() / 2), query);
    search(2 * node + 1, elements.subspan(elements.size() / 2), query);
    return;
  }
  for (const Element& element : elements) {
    if (element.cap < query.cap &&
        (holds(element.corners, query.centre) ||
         (query.box.meets({element.centre, element.centre}) && holds(query.corners, element.centre))))
      query.cap = element.cap;
  }
}

double ElementCaps::cap_for(const std::array<Point, 3>& corners, double bound) const {
  Query query{corners, centroid(corners), box_of(corners), bound};
  search(1, elements_, query);
  return query.cap;
}

}  // namespace rankwise::refine
