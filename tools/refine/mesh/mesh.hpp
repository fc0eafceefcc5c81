// A triangulation, or a part of one, in flat arrays.
//
// A triangle's corners run anticlockwise. Its edge k is the one opposite corner k, and has the number 4 *
// triangle + k. An edge runs anticlockwise too, and so against its twin. Across an edge lies that twin or a
// wall. Walls are where the mesh ends, where a segment of the input runs, and where another patch begins.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <tuple>
#include <vector>

#include "io/buffer.hpp"
#include "refine/geometry/point.hpp"

namespace rankwise::refine {

using Index = std::uint32_t;
using Edge = std::uint32_t;

constexpr Index none = ~Index{0};

/// So that the number of an edge leaves a bit free.
constexpr Index most_points_in_patch = 100'000'000;

/// A vertex's name on every rank: its number in the input, or the patch that made it and its number there.
using Name = std::uint64_t;

constexpr Edge edge_of(Index triangle, Index k) { return 4 * triangle + k; }
constexpr Index triangle_of(Edge edge) { return edge / 4; }
constexpr Edge next(Edge edge) { return (edge & ~3U) | (0b001001U >> 2 * (edge % 4) & 3); }
constexpr Edge previous(Edge edge) { return (edge & ~3U) | (0b010010U >> 2 * (edge % 4) & 3); }

/// What lies across an edge is the edge of a neighbour, or one of a wall's two sides.
constexpr Index wall_flag = 1U << 31;
constexpr Index wall_side(Index wall, Index side) { return wall_flag | (2 * wall + side); }
constexpr bool is_wall(Index across) { return across >= wall_flag; }

struct Triangle {
  std::array<Index, 3> corners;
  std::array<Index, 3> across;

  /// A slot that is not in use has no first corner.
  bool is_live() const { return corners[0] != none; }
};

struct Wall {
  std::array<Edge, 2> sides;  ///< `none` where there is no triangle
  Index segment;              ///< of the outline, or `none`
  Index patch;                ///< that holds side 1, if another does

  bool is_border() const { return patch != none; }
  bool hides_mesh() const { return is_border() && segment == none; }
  bool is_boundary() const { return sides[0] == none || sides[1] == none; }
};

struct Vertices {
  Buffer<Point> points;
  Buffer<Index> sites;  ///< where on the outline each lies, or `none`; a stored patch may leave them out
  Buffer<Name> names;   ///< of the first so many; the others were made here
  Buffer<double> attributes;
  std::size_t width = 0;  ///< the attributes of one

  Index size() const { return static_cast<Index>(points.size()); }
  Index site(Index vertex) const { return sites.empty() ? none : sites[vertex]; }
  std::span<const double> attributes_of(Index vertex) const {
    return {attributes.data() + vertex * width, width};
  }

  void resize(std::size_t count) {
    points.resize(count);
    sites.resize(count);
    attributes.resize(count * width);
  }

  void resize_named(std::size_t count, std::size_t new_width) {
    width = new_width;
    resize(count);
    names.resize(count);
  }

  void set(Index vertex, Point point, Index site, Name name, std::span<const double> values) {
    points[vertex] = point;
    sites[vertex] = site;
    names[vertex] = name;
    if (width > 0) std::ranges::copy(values, attributes.data() + vertex * width);
  }

  void push_back(const Vertices& other, Index vertex) {
    resize_named(size() + 1, other.width);
    set(size() - 1, other.points[vertex], other.sites[vertex], other.names[vertex],
        other.attributes_of(vertex));
  }

  void append(const Vertices& other) {
    rankwise::append(points, other.points);
    rankwise::append(sites, other.sites);
    rankwise::append(names, other.names);
    rankwise::append(attributes, other.attributes);
    width = std::max(width, other.width);
  }

  /// Gives a vertex the attributes that are linear between three others.
  void blend(Index vertex, std::array<Index, 3> others, std::array<double, 2> weights) {
    for (std::size_t k = 0; k < width; ++k) {
      const auto value = [&](int corner) { return attributes[others[corner] * width + k]; };
      attributes[vertex * width + k] =
          value(0) + weights[0] * (value(1) - value(0)) + weights[1] * (value(2) - value(0));
    }
  }

  auto fields() { return std::tie(points, sites, names, attributes, width); }
};

struct Mesh {
  Vertices vertices;
  Buffer<Triangle> triangles;
  Buffer<Index> zones;  ///< of each triangle; empty if all are in zone 0
  Buffer<Wall> walls;

  Index slots() const { return static_cast<Index>(triangles.size()); }
  Index zone(Index triangle) const { return zones.empty() ? 0 : zones[triangle]; }
  Point point(Index vertex) const { return vertices.points[vertex]; }

  std::array<Point, 3> points_of(Index triangle) const {
    const auto& corners = triangles[triangle].corners;
    return {point(corners[0]), point(corners[1]), point(corners[2])};
  }

  Index apex(Edge edge) const { return triangles[triangle_of(edge)].corners[edge % 4]; }
  Index from(Edge edge) const { return apex(next(edge)); }
  Index to(Edge edge) const { return apex(previous(edge)); }
  Index across(Edge edge) const { return triangles[triangle_of(edge)].across[edge % 4]; }

  Wall& wall(Index side) { return walls[(side - wall_flag) / 2]; }
  const Wall& wall(Index side) const { return walls[(side - wall_flag) / 2]; }

  /// The edge on the wall's other side. A thread may ask while another is changing that side.
  Edge behind(Index side) const {
    return std::atomic_ref(const_cast<Edge&>(wall(side).sides[1 - side % 2])).load(std::memory_order_relaxed);
  }

  /// Through a wall too, which must not be a border.
  Edge twin(Edge edge) const { return is_wall(across(edge)) ? behind(across(edge)) : across(edge); }

  /// Tells what lies across an edge that the edge is there.
  void announce(Edge edge, Index other) {
    if (is_wall(other)) [[unlikely]] {
      std::atomic_ref(wall(other).sides[other % 2]).store(edge, std::memory_order_relaxed);
    } else {
      triangles[triangle_of(other)].across[other % 4] = edge;
    }
  }

  void attach(Edge edge, Index other) {
    triangles[triangle_of(edge)].across[edge % 4] = other;
    announce(edge, other);
  }

  /// Side 1 is an edge here unless it is `none` or the wall is a border.
  void set_wall(Index index, const Wall& value) {
    walls[index] = value;
    attach(value.sides[0], wall_side(index, 0));
    if (value.sides[1] != none && !value.is_border()) attach(value.sides[1], wall_side(index, 1));
  }

  void add_wall(const Wall& value) {
    walls.emplace_back();
    set_wall(static_cast<Index>(walls.size() - 1), value);
  }

  /// Whatever is not behind a wall from it must go too, or be attached to something else.
  void remove(Index triangle) {
    for (const Index other : triangles[triangle].across) {
      if (is_wall(other)) announce(none, other);
    }
    triangles[triangle].corners[0] = none;
  }

  /// Calls `visit` on `start` and on all that it reaches without passing a wall, as long as it returns true.
  template <class Visit>
  void flood(Index start, Visit visit) const {
    for (std::vector<Index> stack{start}; !stack.empty();) {
      const Index triangle = stack.back();
      stack.pop_back();
      if (!visit(triangle)) continue;
      for (const Index other : triangles[triangle].across) {
        if (!is_wall(other)) stack.push_back(triangle_of(other));
      }
    }
  }

  auto fields() { return std::tie(vertices, triangles, zones, walls); }
};

}  // namespace rankwise::refine
