#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <span>

namespace rankwise::refine {

/// Points are ordered by x, then y.
struct Point {
  double x;
  double y;

  auto operator<=>(const Point&) const = default;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(double factor, Point a) { return {factor * a.x, factor * a.y}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double square(Point a) { return dot(a, a); }
inline double length(Point a) { return std::sqrt(square(a)); }

/// A quarter turn anticlockwise.
inline Point turned(Point a) { return {-a.y, a.x}; }

// These work on differences, so that map-sized coordinates cost no digits.
inline double area(Point a, Point b, Point c) { return cross(b - a, c - a) / 2; }
inline Point centroid(Point a, Point b, Point c) { return a + (1.0 / 3) * ((b - a) + (c - a)); }

inline Point centroid(const std::array<Point, 3>& corners) {
  return centroid(corners[0], corners[1], corners[2]);
}

/// Of the circle through the origin, `a` and `b`.
inline Point circumcentre(Point a, Point b) {
  return (0.5 / cross(a, b)) * turned(square(b) * a - square(a) * b);
}

struct Box {
  Point low{INFINITY, INFINITY};
  Point high{-HUGE_VAL, -HUGE_VAL};

  void add(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }
  void add(Point point) { add(Box{point, point}); }

  bool meets(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }

  Box grown(double margin) const { return {low - Point{margin, margin}, high + Point{margin, margin}}; }
  Point size() const { return high - low; }
  double extent() const { return std::max(size().x, size().y); }
  bool is_wide() const { return size().x >= size().y; }

  /// The greatest magnitude of each coordinate.
  Point magnitudes() const { return {std::max(-low.x, high.x), std::max(-low.y, high.y)}; }
  double magnitude() const { return std::max(magnitudes().x, magnitudes().y); }
};

inline Box box_of(std::span<const Point> points) {
  Box box;
  for (const Point point : points) box.add(point);
  return box;
}

}  // namespace rankwise::refine
