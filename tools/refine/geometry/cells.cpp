#include "refine/geometry/cells.hpp"

namespace rankwise::refine {

Cells::Cells(std::vector<Point> sample, std::uint32_t count, Point axis) : axis_(axis) {
  for (Point& point : sample) point = along_axes(point);
  cut(0, sample, count);
}

void Cells::cut(std::uint32_t node, std::span<Point> sample, std::uint32_t count) {
  if (count <= 1 || sample.size() < 2) {
    nodes_[node].next = size_++;
    return;
  }
  const bool is_wide = box_of(sample).is_wide();
  const auto coordinate = is_wide ? &Point::x : &Point::y;
  const auto middle = sample.begin() + static_cast<std::ptrdiff_t>(sample.size() * (count / 2) / count);
  std::ranges::nth_element(sample, middle, {}, coordinate);
  const double at = (*middle).*coordinate;
  const std::size_t above =
      std::ranges::partition(sample, [=](double value) { return value < at; }, coordinate).size();
  const auto children = static_cast<std::uint32_t>(nodes_.size());
  nodes_[node] = {is_wide ? Node::cuts_x : Node::cuts_y, children, at};
  nodes_.resize(children + 2);
  cut(children, sample.first(sample.size() - above), count / 2);
  cut(children + 1, sample.last(above), count - count / 2);
}

}  // namespace rankwise::refine
