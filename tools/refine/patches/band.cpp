#include "refine/patches/band.hpp"

namespace rankwise::refine {
namespace {

/// A breadth-first search in one patch.
struct Search {
  std::vector<char> is_taken;
  std::vector<Index> ring;
  std::size_t count = 0;
  bool takes_all = false;

  void add(const Mesh& mesh, Index slot) {
    if (takes_all) return;
    is_taken.resize(mesh.slots());
    if (std::exchange(is_taken[slot], 1) != 0) return;
    ring.push_back(slot);
    ++count;
  }

  void start(Patch& patch, std::vector<Address>& beyond) {
    const std::vector<Index> waiting = std::exchange(patch.leftovers.waiting, {});
    takes_all = waiting.size() > patch.live / 4;
    if (!takes_all) {
      for (const Index slot : waiting) add(patch.mesh, slot);
      return;
    }
    for (const Wall& wall : patch.mesh.walls) {
      if (wall.is_border() && wall.sides[0] != none) beyond.push_back({wall.patch, wall.sides[1]});
    }
  }

  void widen(const Mesh& mesh, std::vector<Address>& beyond) {
    for (const Index slot : std::exchange(ring, {})) {
      for (const Index other : mesh.triangles[slot].across) {
        if (!is_wall(other)) {
          add(mesh, triangle_of(other));
        } else if (const Wall& wall = mesh.wall(other); wall.is_border()) {
          beyond.push_back({wall.patch, wall.sides[1]});
        } else if (!wall.is_boundary()) {
          add(mesh, triangle_of(mesh.behind(other)));
        }
      }
    }
  }

  std::vector<Index> finish(const Patch& patch) const {
    const bool is_whole = takes_all || count > patch.live - patch.live / 4;
    std::vector<Index> slots((is_whole ? patch.live : count) + 1);
    std::size_t found = 0;
    for (Index slot = 0; found + 1 < slots.size(); ++slot) {
      slots[found] = slot;
      found += (is_whole ? patch.mesh.triangles[slot].is_live() : is_taken[slot] != 0) ? 1 : 0;
    }
    slots.pop_back();
    return slots;
  }
};

}  // namespace

std::vector<Taken> take_band(const Team& team, Patches& patches, int rings) {
  std::vector<Search> searches(patches.size());
  for (int ring = 0; ring < rings; ++ring) {
    std::vector<Address> beyond =
        team.collect<Address>(patches.own(), [&](Index id, std::vector<Address>& found) {
          if (ring == 0) searches[id].start(patches[id], found);
          searches[id].widen(patches[id].mesh, found);
        });
    if (!on_any_rank(team.comm, !beyond.empty() || std::ranges::any_of(searches, [](const Search& search) {
                       return !search.ring.empty();
                     })))
      break;
    for (const auto [id, edge] : team.deliver(std::move(beyond), &Address::patch))
      searches[id].add(patches[id].mesh, triangle_of(edge));
  }
  return team.collect<Taken>(patches.own(), [&](Index id, std::vector<Taken>& found) {
    if (searches[id].takes_all || searches[id].count > 0)
      found.push_back({id, searches[id].finish(patches[id])});
  });
}

}  // namespace rankwise::refine
