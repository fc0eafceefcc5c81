#include "refine/patches/pieces.hpp"

#include <bit>

namespace rankwise::refine {
namespace {

/// Where a triangle or a vertex is going.
struct Place {
  Index target = none;
  Index index = 0;
};

class Cutter {
 public:
  Cutter(const Mesh& mesh, Index id) : mesh_(mesh), id_(id) {
    triangle_places_.assign(mesh.slots(), {});
    vertex_places_.assign(mesh.vertices.size(), {});
  }

  /// The slots that go to each target.
  std::vector<std::vector<Index>> deal(std::span<const Index> taken, const Cells& cells, Index first_target) {
    std::vector<std::vector<Index>> hands;
    std::vector<Index> hand_of(cells.size(), none);
    for (const Index slot : taken) {
      const auto [a, b, c] = mesh_.points_of(slot);
      const Index cell = cells.find(centroid(a, b, c));
      if (hand_of[cell] == none) {
        hand_of[cell] = static_cast<Index>(hands.size());
        hands.emplace_back();
      }
      std::vector<Index>& hand = hands[hand_of[cell]];
      triangle_places_[slot] = {first_target + cell, static_cast<Index>(hand.size())};
      hand.push_back(slot);
    }
    return hands;
  }

  bool stays(Edge edge) const { return triangle_places_[triangle_of(edge)].target == none; }

  Piece copy(std::span<const Index> slots) {
    Piece piece{triangle_places_[slots.front()].target, id_, {}, {}};
    piece.mesh.triangles.resize(slots.size());
    used_.resize(3 * slots.size() + 1);
    Index vertices = 0;
    for (Index index = 0; index < slots.size(); ++index) {
      const Triangle& source = mesh_.triangles[slots[index]];
      Triangle& copy = piece.mesh.triangles[index];
      for (Index k = 0; k < 3; ++k) {
        // Whether a vertex is new is too hard to foresee for a branch.
        Place& place = vertex_places_[source.corners[k]];
        const Index is_new = place.target != piece.target ? 1 : 0;
        place = {piece.target, place.index + is_new * (vertices - place.index)};
        used_[vertices] = source.corners[k];
        vertices += is_new;
        copy.corners[k] = place.index;

        const Index other = source.across[k];
        if (!is_wall(other) && triangle_places_[triangle_of(other)].target == piece.target) {
          copy.across[k] = edge_of(triangle_places_[triangle_of(other)].index, other % 4);
        } else {
          copy.across[k] = 0;
          piece.ports.push_back(port_at(edge_of(slots[index], k), {piece.target, edge_of(index, k)}));
        }
      }
      if (!mesh_.zones.empty()) piece.mesh.zones.push_back(mesh_.zones[slots[index]]);
    }
    copy_vertices(std::span(used_).first(vertices), piece.mesh.vertices);
    return piece;
  }

 private:
  Port port_at(Edge edge, Address now) const {
    const Index other = mesh_.across(edge);
    if (!is_wall(other)) return {now, none, {id_, edge}, {id_, other}};
    const Wall& wall = mesh_.wall(other);
    return {now,
            wall.segment,
            {id_, edge},
            {wall.is_border() || wall.is_boundary() ? wall.patch : id_, mesh_.behind(other)}};
  }

  void copy_vertices(std::span<const Index> chosen, Vertices& copies) const {
    const Vertices& vertices = mesh_.vertices;
    copies.resize_named(chosen.size(), vertices.width);
    for (Index k = 0; k < chosen.size(); ++k)
      copies.set(k, vertices.points[chosen[k]], vertices.site(chosen[k]), name_of(vertices, id_, chosen[k]),
                 vertices.attributes_of(chosen[k]));
  }

  // Kept from one patch to the next, as fresh memory is slow.
  static inline thread_local std::vector<Place> kept_triangle_places;
  static inline thread_local std::vector<Place> kept_vertex_places;
  static inline thread_local Buffer<Index> kept_used;

  const Mesh& mesh_;
  Index id_;
  std::vector<Place>& triangle_places_ = kept_triangle_places;
  std::vector<Place>& vertex_places_ = kept_vertex_places;
  Buffer<Index>& used_ = kept_used;
};

/// All that is left of a patch without triangles is the vertices that it made.
void keep_only_own_vertices(Patch& patch) {
  Vertices& vertices = patch.mesh.vertices;
  const auto drop = [](auto& values, std::size_t count) {
    values = std::decay_t<decltype(values)>(values.data() + std::min(count, values.size()),
                                            values.data() + values.size());
  };
  const Index imported = patch.imported();
  drop(vertices.points, imported);
  drop(vertices.sites, imported);
  drop(vertices.names, imported);
  drop(vertices.attributes, imported * vertices.width);
  patch = {{std::move(vertices), {}, {}, {}}, 0, {}};
}

/// Calls `meet(port, twin)` once for each pair of twins among the ports, and returns the others.
template <class Meet>
std::vector<Port> match(std::span<const Port> ports, Meet meet) {
  const int bits = static_cast<int>(std::bit_width(ports.size())) + 1;
  std::vector<Index> table(std::size_t{1} << bits, none);
  std::vector<char> has_met(ports.size());
  for (Index k = 0; k < ports.size(); ++k) {
    if (ports[k].twin.patch == none) continue;
    const std::uint64_t key = ports[k].meeting_place().key();
    std::size_t at = key * 0x9e3779b97f4a7c15 >> (64 - bits);
    while (table[at] != none && ports[table[at]].meeting_place().key() != key) at = (at + 1) % table.size();
    if (const Index other = std::exchange(table[at], k); other != none) {
      meet(ports[other], ports[k]);
      has_met[other] = has_met[k] = 1;
    }
  }
  std::vector<Port> single;
  for (Index k = 0; k < ports.size(); ++k) {
    if (has_met[k] == 0) single.push_back(ports[k]);
  }
  return single;
}

}  // namespace

void cut(Patch& patch, Index id, std::span<const Index> taken, const Cells& cells, Index first_target,
         std::vector<Piece>& pieces) {
  Mesh& mesh = patch.mesh;
  Cutter cutter(mesh, id);
  const std::size_t first = pieces.size();
  for (const std::vector<Index>& slots : cutter.deal(taken, cells, first_target))
    pieces.push_back(cutter.copy(slots));
  patch.live -= static_cast<Index>(taken.size());
  if (patch.live == 0) return keep_only_own_vertices(patch);

  for (const Index slot : taken) mesh.remove(slot);
  for (const Piece& piece : std::span(pieces).subspan(first)) {
    for (const Port& port : piece.ports) {
      if (port.twin.patch != id || !cutter.stays(port.twin.edge)) continue;
      if (const Index old = mesh.across(port.twin.edge); is_wall(old)) mesh.announce(none, old);
      mesh.add_wall({{port.twin.edge, port.now.edge}, port.segment, piece.target});
    }
  }
}

std::vector<Port> join(std::span<Piece> pieces, Mesh& mesh) {
  mesh.vertices.resize_named(0, pieces.front().mesh.vertices.width);
  mesh.triangles.clear();
  mesh.zones.clear();
  mesh.walls.clear();
  std::vector<Port> ports;
  for (Piece& piece : pieces) {
    const Index first_vertex = mesh.vertices.size();
    const Edge first_edge = edge_of(mesh.slots(), 0);
    for (Triangle& triangle : piece.mesh.triangles) {
      for (Index& corner : triangle.corners) corner += first_vertex;
      for (Index& other : triangle.across) other += first_edge;
    }
    for (Port& port : piece.ports) port.now.edge += first_edge;
    mesh.vertices.append(piece.mesh.vertices);
    append(mesh.triangles, piece.mesh.triangles);
    append(mesh.zones, piece.mesh.zones);
    append(ports, piece.ports);
    piece = {};
  }
  std::vector<Wall> inner_walls;
  std::vector<Port> borders;
  const auto meet = [&](const Port& port, const Port& twin) {
    if (port.segment == none) return mesh.attach(port.now.edge, twin.now.edge);
    inner_walls.push_back({{port.now.edge, twin.now.edge}, port.segment, none});
  };
  for (const Port& port : match(ports, meet)) {
    if (port.twin.patch == none) {
      inner_walls.push_back({{port.now.edge, none}, port.segment, none});
    } else {
      mesh.add_wall({{port.now.edge, port.twin.edge}, port.segment, port.twin.patch});
      borders.push_back(port);
    }
  }
  for (const Wall& wall : inner_walls) mesh.add_wall(wall);
  return borders;
}

void relink(const Team& team, Patches& patches, std::vector<Port> borders) {
  struct Link {
    Address at;
    Address to;
  };
  std::vector<Link> links;
  const auto meet = [&](const Port& port, const Port& twin) {
    links.insert(links.end(), {{port.now, twin.now}, {twin.now, port.now}});
  };
  // A twin that is not among the ports has stayed where it was.
  for (const Port& port :
       match(team.deliver(std::move(borders), [](const Port& port) { return port.meeting_place().patch; }),
             meet))
    links.push_back({port.twin, port.now});
  for (const auto& [at, to] :
       team.deliver(std::move(links), [](const Link& link) { return link.at.patch; })) {
    Mesh& mesh = patches[at.patch].mesh;
    Wall& wall = mesh.wall(mesh.across(at.edge));
    wall.patch = to.patch;
    wall.sides[1] = to.edge;
  }
}

}  // namespace rankwise::refine
