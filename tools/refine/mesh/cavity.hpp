// Inserts a point by replacing the triangles whose circumcircles hold it with a fan (Bowyer, "Computing
// Dirichlet tessellations", and Watson, "Computing the n-dimensional Delaunay tessellation", both 1981).
// Those triangles form a tree that no wall cuts, so a search from right to left needs no marks, and meets the
// rim in order.
//
// Digging only reads, and claims all that filling will write.
#pragma once

#include "refine/geometry/predicates.hpp"
#include "refine/mesh/mesh.hpp"

namespace rankwise::refine {

class Cavity {
 public:
  /// An edge of the rim, which ends where the next begins.
  struct Rim {
    Spoke spoke;
    Index vertex;
    Index outer;  ///< what lies across it
  };

  enum class Result { dug, conflict, at_border, too_large };

  /// Digs for a point inside the triangle, or on an edge of it that is no wall. It stops at `most` triangles.
  template <class Claim>
  Result dig(const Mesh& mesh, Point point, Index triangle, Claim claim, Index most = none) {
    start(point);
    return spread<3>(mesh, edge_of(triangle, 0), claim, most);
  }

  /// Digs for a point that is to split a wall. The rim starts at the edge's end, and its `second_half` at its
  /// start.
  template <class Claim>
  Result dig_at_wall(const Mesh& mesh, Point point, Edge edge, Edge twin, Claim claim) {
    start(point);
    const Result result = spread<2>(mesh, next(edge), claim, none);
    second_half_ = rim_size_;
    if (result != Result::dug) return result;
    if (twin != none) return spread<2>(mesh, next(twin), claim, none);
    rim_[rim_size_++] = rim_at(mesh, edge);
    return result;
  }

  std::span<const Rim> rim() const { return {rim_.data(), rim_size_}; }
  /// The side of a wall that the digging met, or `none`.
  Index last_wall() const { return last_wall_; }
  Index second_half() const { return second_half_; }

  /// The triangles dug out. After `fill`, the one on each edge of the rim, with the new vertex as its first
  /// corner.
  std::span<const Index> slots() const { return {slots_.data(), slot_count_}; }

  /// Uses the cavity's slots, and two from `new_slots` on.
  void fill(Mesh& mesh, Index vertex, Index new_slots) {
    slots_[slot_count_++] = new_slots;
    slots_[slot_count_++] = new_slots + 1;
    const Index count = slot_count_;
    slots_[count] = slots_[0];
    rim_[count] = rim_[0];
    for (Index k = 0, before = slots_[count - 1]; k < count; before = slots_[k++]) {
      const Index outer = rim_[k].outer;
      mesh.triangles[slots_[k]] = {{vertex, rim_[k].vertex, rim_[k + 1].vertex},
                                   {outer, edge_of(slots_[k + 1], 2), edge_of(before, 1)}};
      mesh.announce(edge_of(slots_[k], 0), outer);
    }
  }

 private:
  void start(Point point) {
    point_ = point;
    rim_size_ = slot_count_ = 0;
    last_wall_ = none;
  }

  Rim rim_at(const Mesh& mesh, Edge edge) const {
    return {spoke(point_, mesh.point(mesh.from(edge))), mesh.from(edge), mesh.across(edge)};
  }

  [[gnu::noinline]] void grow() {
    slots_.resize(2 * slots_.size());
    rim_.resize(slots_.size());
    stack_.resize(slots_.size());
  }

  /// Takes the edge's triangle, and what lies beyond `Edges` of its edges from that one on.
  template <int Edges, class Claim>
  Result spread(const Mesh& mesh, Edge first, Claim claim, Index most) {
    slots_[slot_count_++] = triangle_of(first);
    // The stack holds the edges still to try, the next one on top, and under them the end of the last.
    Index top = 0;
    stack_[0] = rim_at(mesh, Edges == 3 ? first : previous(first));
    if (Edges == 3) stack_[++top] = rim_at(mesh, previous(first));
    stack_[++top] = rim_at(mesh, next(first));
    for (Rim near = rim_at(mesh, first);;) {
      const Rim& far = stack_[top];
      if (!is_wall(near.outer)) [[likely]] {
        const Edge twin = near.outer;
        if (!claim(triangle_of(twin))) return Result::conflict;
        const Index apex = mesh.apex(twin);
        const Spoke to_apex = spoke(point_, mesh.point(apex));
        const auto exactly = [&] {
          return exactly_in_circle(mesh.point(near.vertex), mesh.point(apex), mesh.point(far.vertex), point_);
        };
        if (in_circle(near.spoke, to_apex, far.spoke, exactly)) {
          if (slot_count_ >= most) return Result::too_large;
          if (slot_count_ + spare >= slots_.size()) grow();
          slots_[slot_count_++] = triangle_of(twin);
          stack_[++top] = {to_apex, apex, mesh.across(previous(twin))};
          near.outer = mesh.across(next(twin));
          continue;
        }
      } else {
        last_wall_ = near.outer;
        if (mesh.wall(last_wall_).hides_mesh()) return Result::at_border;
      }
      rim_[rim_size_++] = near;
      if (top == 0) return Result::dug;
      near = stack_[top--];
    }
  }

  static constexpr std::size_t spare = 8;

  Point point_{};
  Buffer<Index> slots_ = Buffer<Index>(8 * spare);
  Buffer<Rim> rim_ = Buffer<Rim>(slots_.size());
  Buffer<Rim> stack_ = Buffer<Rim>(slots_.size());
  Index slot_count_ = 0;
  Index rim_size_ = 0;
  Index second_half_ = 0;
  Index last_wall_ = none;
};

}  // namespace rankwise::refine
