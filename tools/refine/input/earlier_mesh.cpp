#include "refine/input/earlier_mesh.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>

namespace rankwise::refine {
namespace {

std::vector<Index> find_zones(const ElementList& elements, ZoneTable& table) {
  const std::size_t width = elements.attributes.width;
  table = {width, std::vector<double>(width)};
  std::vector<Index> zones(elements.corners.size());
  std::map<std::vector<double>, Index> known{{table.attributes, 0}};
  for (Index k = 0; width > 0 && k < zones.size(); ++k) {
    const std::span<const double> row = elements.attributes.of(k);
    if (k > 0 && std::ranges::equal(row, elements.attributes.of(k - 1))) {
      zones[k] = zones[k - 1];
      continue;
    }
    const auto [entry, is_new] = known.try_emplace({row.begin(), row.end()}, known.size());
    if (is_new) append(table.attributes, row);
    zones[k] = entry->second;
  }
  return zones;
}

/// The edges that leave each vertex, sorted by where they lead.
class Spokes {
 public:
  struct Out {
    Index to;
    Index element;
  };

  Spokes(const ElementList& elements, std::size_t vertices)
      : starts_(vertices + 1), edges_(3 * elements.corners.size()) {
    for (const auto& corners : elements.corners) {
      for (const Index corner : corners) ++starts_[corner];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (Index element = 0; element < elements.corners.size(); ++element) {
      for (int k = 0; k < 3; ++k)
        edges_[--starts_[elements.corners[element][k]]] = {elements.corners[element][(k + 1) % 3], element};
    }
    for (Index vertex = 0; vertex < vertices; ++vertex) std::ranges::sort(from(vertex), {}, &Out::to);
  }

  std::span<Out> from(Index vertex) {
    return {edges_.data() + starts_[vertex], edges_.data() + starts_[vertex + 1]};
  }

 private:
  std::vector<Index> starts_;
  Buffer<Out> edges_;
};

void add_outline(const ElementList& elements, std::span<const Index> zones, Input& input) {
  Spokes spokes(elements, input.count);
  std::vector<char> is_on_segment(input.count);
  for (const Segment& segment : input.segments)
    is_on_segment[segment.ends[0]] = is_on_segment[segment.ends[1]] = 1;
  for (Index vertex = 0; vertex < input.count; ++vertex) {
    const std::span<const Spokes::Out> own = spokes.from(vertex);
    if (own.empty() && is_on_segment[vertex] == 0) input.skipped.push_back(vertex);
    if (const auto twice = std::ranges::adjacent_find(own, {}, &Spokes::Out::to); twice != own.end()) {
      const auto [first, second] =
          std::minmax({twice[0].element + input.base, twice[1].element + input.base});
      throw bad_input(
          fmt::format("{}: triangles {} and {} overlap; give a valid mesh", input.name, first, second));
    }
    for (const auto [to, element] : own) {
      const auto back = std::ranges::equal_range(spokes.from(to), vertex, {}, &Spokes::Out::to);
      if (back.empty() || zones[back.front().element] < zones[element])
        input.segments.push_back({{vertex, to}, 0});
    }
  }
}

}  // namespace

void add_earlier_mesh(ElementList elements, std::span<const Point> points, Input& input) {
  const std::vector<Index>& zones = input.elements.zones = find_zones(elements, input.elements.table);
  input.elements.corners.reserve(zones.size());
  for (std::size_t k = 0; k < zones.size(); ++k) {
    auto& corners = elements.corners[k];
    const int turn = orientation(points[corners[0]], points[corners[1]], points[corners[2]]);
    if (turn == 0)
      throw bad_input(
          fmt::format("{}: triangle {} has no area; give a valid mesh", input.name, k + input.base));
    if (turn < 0) std::swap(corners[1], corners[2]);
    const std::array at{points[corners[0]], points[corners[1]], points[corners[2]]};
    if (!elements.caps.empty() && std::isfinite(elements.caps[k]))
      input.elements.caps.push_back({at, centroid(at), elements.caps[k]});
    input.elements.corners.push_back(at);
  }
  add_outline(elements, zones, input);
}

}  // namespace rankwise::refine
