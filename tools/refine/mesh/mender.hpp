// The body of the refinement loop: one attempt on one bad triangle, under any order and any grain.
#pragma once

#include <bit>
#include <cfloat>
#include <optional>

#include "refine/mesh/cavity.hpp"
#include "refine/mesh/refiner.hpp"
#include "refine/mesh/walk.hpp"

namespace rankwise::refine {

/// A slot that is used again gets a newer first corner, so a stale item shows.
struct BadTriangle {
  Index slot;
  Index first_corner;

  bool is_in(const Mesh& mesh) const { return mesh.triangles[slot].corners[0] == first_corner; }
};

/// The unused ends of a mesh's arrays. Each new vertex comes with two slots.
struct Room {
  Index first_vertex;
  Index first_slot;
  Index most_vertices;
  Index vertices_taken;
  Index next_wall;
};

class Mender {
 public:
  struct SetAside {
    BadTriangle triangle;
    Index border;  ///< the side of a wall, or `none` if it cannot be mended
    Excuse excuse;
  };

  Mender(Mesh& mesh, const Quality& quality, Room& room, bool only_splits_walls)
      : mesh_(mesh),
        quality_(quality),
        room_(room),
        only_splits_walls_(only_splits_walls),
        least_square_(std::pow(quality.domain().resolution, 2)) {}

  const std::vector<SetAside>& set_aside() const { return set_aside_; }

  void retry_failures(auto& work) {
    std::erase_if(set_aside_, [&](const SetAside& entry) {
      const bool has_failed = entry.border == none && entry.excuse == Excuse::missing;
      if (has_failed) work.push(entry.triangle, 0);
      return has_failed;
    });
  }

  /// Pushes the triangle if it is bad. Those that encroach on a wall come first.
  void examine(Index slot, auto& work) const {
    const Shape shape = shape_of(mesh_.points_of(slot));
    if (!quality_.is_bad(mesh_, slot, shape)) return;
    const bool encroaches = encroached_wall(slot) != none;
    if (encroaches || !only_splits_walls_) work.push(item_at(slot), encroaches ? 0 : priority_of(shape));
  }

  template <class Iteration>
  Outcome operator()(BadTriangle bad, Iteration& iteration) {
    if (!iteration.claim(bad.slot)) return Outcome::conflict;
    if (!bad.is_in(mesh_)) return Outcome::needless;
    // Where most cavities are as large as the cell, it is no use to try them all.
    if (wasted_ > 32 * std::size_t{room_.first_slot}) [[unlikely]]
      return Outcome::halted;
    const Shape shape = shape_of(mesh_.points_of(bad.slot));
    const auto [first, second, third] = shape.squares;
    const Edge base = edge_of(bad.slot, first <= std::min(second, third) ? 0 : second <= third ? 1 : 2);
    const Excuse excuse = excuse_for(base);
    if (excuse != Excuse::missing || shape.shortest_square() < least_square_) [[unlikely]] {
      if (shape.area <= quality_.cap(mesh_, bad.slot, shape.area)) return give_up(bad, excuse);
    } else if (const Edge edge = encroached_wall(bad.slot); edge != none) {
      return split(bad, edge, iteration);
    }
    return only_splits_walls_ ? Outcome::needless : add_off_centre(bad, base, iteration);
  }

 private:
  /// An off-centre with a larger cavity is passed over for the circumcentre. Among many points near one
  /// circle, each off-centre would dig up most of the last one's fan.
  static constexpr Index large_cavity = 48;

  BadTriangle item_at(Index slot) const { return {slot, mesh_.triangles[slot].corners[0]}; }

  /// Half octaves of the shortest edge's square, from the resolution up.
  int priority_of(const Shape& shape) const {
    const auto level = [](double value) {
      return static_cast<int>(std::bit_cast<std::uint64_t>(value) >> (DBL_MANT_DIG - 2));
    };
    return std::clamp(level(shape.shortest_square()) - level(least_square_), 1, priorities - 1);
  }

  Excuse excuse_for(Edge base) const {
    const auto& sites = mesh_.vertices.sites;
    const std::array corners{mesh_.apex(base), mesh_.from(base), mesh_.to(base)};
    if (sites[corners[1]] == none || sites[corners[2]] == none) [[likely]]
      return Excuse::missing;
    return quality_.domain().outline.excuse(
        {mesh_.point(corners[0]), mesh_.point(corners[1]), mesh_.point(corners[2])},
        {sites[corners[0]], sites[corners[1]], sites[corners[2]]});
  }

  bool is_segment(Index across) const { return is_wall(across) && mesh_.wall(across).segment != none; }

  /// An edge of the triangle that its opposite corner encroaches on, or `none`.
  Edge encroached_wall(Index slot) const {
    const auto& across = mesh_.triangles[slot].across;
    if (!is_wall(across[0] | across[1] | across[2])) [[likely]]
      return none;
    for (Edge edge = edge_of(slot, 0); edge < edge_of(slot, 3); ++edge) {
      const Point apex = mesh_.point(mesh_.apex(edge));
      if (is_segment(mesh_.across(edge)) && quality_.encroaches(spoke(apex, mesh_.point(mesh_.from(edge))),
                                                                spoke(apex, mesh_.point(mesh_.to(edge)))))
        return edge;
    }
    return none;
  }

  Outcome give_up(BadTriangle bad, Excuse excuse = Excuse::missing) {
    set_aside_.push_back({bad, none, excuse});
    return Outcome::needless;
  }

  Outcome defer(BadTriangle bad, Index border) {
    set_aside_.push_back({bad, border, Excuse::missing});
    return Outcome::outside;
  }

  Outcome abort(BadTriangle bad, Cavity::Result result) {
    if (result == Cavity::Result::at_border) wasted_ += cavity_.slots().size();
    return result == Cavity::Result::at_border ? defer(bad, cavity_.last_wall()) : Outcome::conflict;
  }

  /// Returns `none` if there is no room.
  Index take_vertex(Point point, Index site, auto& iteration) {
    const Index taken = iteration.take(room_.vertices_taken);
    if (taken >= room_.most_vertices) return none;
    const Index vertex = room_.first_vertex + taken;
    iteration.claim(slots_for(vertex));
    iteration.claim(slots_for(vertex) + 1);
    mesh_.vertices.points[vertex] = point;
    mesh_.vertices.sites[vertex] = site;
    return vertex;
  }

  Index slots_for(Index vertex) const { return room_.first_slot + 2 * (vertex - room_.first_vertex); }

  template <class Iteration>
  Outcome add_off_centre(BadTriangle bad, Edge base, Iteration& iteration) {
    const Point from = mesh_.point(mesh_.from(base));
    const Point way = mesh_.point(mesh_.to(base)) - from;
    const Point to_apex = mesh_.point(mesh_.apex(base)) - from;
    // A triangle too flat for its area to show has its centre far off on the side of its apex.
    const double to_centre =
        dot(to_apex, to_apex - way) / std::max(2 * cross(way, to_apex), 1e-17 * square(way));
    const auto at_height = [&](double height) { return from + (0.5 * way + height * turned(way)); };
    const double height = quality_.best_height(square(way), mesh_.zone(bad.slot));
    std::optional<Outcome> outcome;
    for (bool is_off_centre = height < to_centre; !outcome; is_off_centre = false)
      outcome = try_point(bad, at_height(is_off_centre ? height : to_centre),
                          is_off_centre ? large_cavity : none, iteration);
    return *outcome;
  }

  /// Returns nothing if the cavity has over `most` triangles.
  template <class Iteration>
  std::optional<Outcome> try_point(BadTriangle bad, Point point, Index most, Iteration& iteration) {
    const auto claim = [&](Index slot) { return iteration.claim(slot); };
    Index steps = 0;
    const Location location = walk(mesh_, point, edge_of(bad.slot, 0), [&](Edge edge) {
      ++steps;
      const Index other = mesh_.across(edge);
      return !is_wall(other) && claim(triangle_of(other)) ? other : none;
    });
    if (location.kind != Location::inside) [[unlikely]] {
      const Index other = mesh_.across(location.edge);
      if (location.kind == Location::at_apex) return give_up(bad);
      if (is_segment(other)) return split(bad, location.edge, iteration);
      if (is_wall(other)) {
        wasted_ += steps;
        return defer(bad, other);
      }
      if (location.kind == Location::beyond_edge) return Outcome::conflict;
    }
    const Index home = triangle_of(location.edge);
    const Cavity::Result result = cavity_.dig(mesh_, point, home, claim, most);
    if (result == Cavity::Result::too_large) return std::nullopt;
    if (result != Cavity::Result::dug) return abort(bad, result);
    const std::span<const Cavity::Rim> rim = cavity_.rim();
    for (std::size_t k = 0; cavity_.last_wall() != none && k < rim.size(); ++k) {
      const Index outer = rim[k].outer;

      if (is_segment(outer) && quality_.encroaches(rim[k].spoke, rim[(k + 1) % rim.size()].spoke))
        return split(bad, mesh_.wall(outer).sides[outer % 2], iteration);
    }
    return commit(bad, point, home, iteration);
  }

  Outcome commit(BadTriangle bad, Point point, Index home, auto& iteration) {
    const Index vertex = take_vertex(point, none, iteration);
    if (vertex == none) return Outcome::halted;
    if (mesh_.vertices.width > 0) {
      const auto [a, b, c] = mesh_.points_of(home);
      const auto share = [whole = area(a, b, c)](double part) {
        return part > 0 ? part / std::max(whole, part) : 0;
      };
      mesh_.vertices.blend(vertex, mesh_.triangles[home].corners,
                           {share(area(a, point, c)), share(area(a, b, point))});
    }
    const Index zone = mesh_.zone(home);
    cavity_.fill(mesh_, vertex, slots_for(vertex));
    set_zone(cavity_.slots(), zone);
    if (quality_.domain().element_caps.empty()) [[likely]] {
      const double cap = quality_.zone_cap(zone);
      const Cavity::Rim* rim = cavity_.rim().data();  // which `fill` has closed
      for (const Index slot : cavity_.slots()) {
        const Shape shape = shape_of(rim[0].spoke, rim[1].spoke);
        if (quality_.is_skinny(shape) || shape.area > cap)
          iteration.push(BadTriangle{slot, vertex}, priority_of(shape));
        ++rim;
      }
    } else {
      for (const Index slot : cavity_.slots()) examine(slot, iteration);
    }
    // Rounding may have put the point outside the triangle's circle.
    if (bad.is_in(mesh_)) give_up(bad);
    return Outcome::committed;
  }

  void set_zone(std::span<const Index> slots, Index zone) {
    if (mesh_.zones.empty()) return;
    for (const Index slot : slots) mesh_.zones[slot] = zone;
  }

  /// A split point is rounded off its segment, so it may not see all of its cavity's rim.
  bool sees_rim(Point point, std::size_t edges) const {
    const std::span<const Cavity::Rim> rim = cavity_.rim();
    for (std::size_t k = 0; k < edges; ++k) {
      if (orientation(mesh_.point(rim[k].vertex), mesh_.point(rim[(k + 1) % rim.size()].vertex), point) <= 0)
        return false;
    }
    return true;
  }

  template <class Iteration>
  [[gnu::noinline]] Outcome split(BadTriangle bad, Edge edge, Iteration& iteration) {
    const Index side = mesh_.across(edge);
    if (mesh_.wall(side).is_border()) return defer(bad, side);
    const Edge twin = mesh_.behind(side);
    if (twin != none && !(iteration.claim(triangle_of(twin)) && mesh_.behind(side) == twin))
      return Outcome::conflict;
    const std::array ends{mesh_.from(edge), mesh_.to(edge)};
    const std::array points{mesh_.point(ends[0]), mesh_.point(ends[1])};
    const Index segment = mesh_.wall(side).segment;
    const Point point = quality_.domain().outline.split_point(
        segment, points, {mesh_.vertices.sites[ends[0]], mesh_.vertices.sites[ends[1]]});
    if (square(points[1] - points[0]) < 256 * least_square_) return give_up(bad);
    const Cavity::Result result =
        cavity_.dig_at_wall(mesh_, point, edge, twin, [&](Index slot) { return iteration.claim(slot); });
    if (result != Cavity::Result::dug) return abort(bad, result);
    if (!sees_rim(point, twin != none ? cavity_.rim().size() : cavity_.second_half())) return give_up(bad);

    const Index vertex = take_vertex(point, segment, iteration);
    if (vertex == none) return Outcome::halted;
    mesh_.vertices.blend(vertex, {ends[0], ends[1], ends[1]},
                         {std::sqrt(square(point - points[0]) / square(points[1] - points[0])), 0});
    fill_at_wall(vertex, edge, twin, iteration);
    if (bad.is_in(mesh_)) examine(bad.slot, iteration);
    return Outcome::committed;
  }

  /// With nothing behind the wall, the fan's last triangle lies on it, and goes.
  void fill_at_wall(Index vertex, Edge edge, Edge twin, auto& iteration) {
    const Index wall = (mesh_.across(edge) - wall_flag) / 2;
    const Index segment = mesh_.walls[wall].segment;
    const std::array zones{mesh_.zone(triangle_of(edge)),
                           mesh_.zone(triangle_of(twin != none ? twin : edge))};
    cavity_.fill(mesh_, vertex, slots_for(vertex));
    const std::span<const Index> near = cavity_.slots().first(cavity_.second_half());
    const std::span<const Index> far = cavity_.slots().subspan(near.size());
    set_zone(near, zones[0]);
    set_zone(far, zones[1]);
    if (twin == none) mesh_.remove(far.front());
    mesh_.set_wall(wall,
                   {{edge_of(near.front(), 2), twin != none ? edge_of(far.back(), 1) : none}, segment, none});
    mesh_.set_wall(iteration.take(room_.next_wall),
                   {{edge_of(near.back(), 1), twin != none ? edge_of(far.front(), 2) : none}, segment, none});
    for (const Index slot : twin != none ? cavity_.slots() : near) examine(slot, iteration);
  }

  Mesh& mesh_;
  const Quality& quality_;
  Room& room_;
  bool only_splits_walls_;
  double least_square_;
  Cavity cavity_;
  std::size_t wasted_ = 0;  ///< triangles visited on the way to a border
  std::vector<SetAside> set_aside_;
};

}  // namespace rankwise::refine
