// A mesh as patches, each with arrays of its own and on one rank. Which patches there are, and every byte of
// them, depends on the input alone, so the result is the same for any number of ranks and threads.
#pragma once

#include "refine/mesh/refiner.hpp"
#include "refine/team.hpp"

namespace rankwise::refine {

struct Address {
  Index patch;
  Edge edge;

  std::uint64_t key() const { return std::uint64_t{patch} << 32 | edge; }
};

struct Patch {
  Mesh mesh;
  Index live = 0;  ///< triangles
  Leftovers leftovers;

  Index imported() const { return static_cast<Index>(mesh.vertices.names.size()); }
  Index made() const { return mesh.vertices.size() - imported(); }

  void store(Mesh source) {
    mesh = std::move(source);
    if (std::ranges::count(mesh.vertices.sites, none) == mesh.vertices.size())
      mesh.vertices.sites = Buffer<Index>();
    live = static_cast<Index>(std::ranges::count_if(mesh.triangles, &Triangle::is_live));
  }
};

/// The patch counts from 1 in a name, as 0 stands for the input.
inline Name name_of(const Vertices& vertices, Index patch, Index vertex) {
  return vertex < vertices.names.size() ? vertices.names[vertex]
                                        : (Name{patch} + 1) << 32 | (vertex - vertices.names.size());
}

class Patches {
 public:
  Index size() const { return static_cast<Index>(all_.size()); }

  /// Only this rank's are filled.
  Patch& operator[](Index id) { return all_[id]; }
  const Patch& operator[](Index id) const { return all_[id]; }
  const std::vector<Index>& own() const { return own_; }

  /// Returns the first of their numbers.
  Index add(const Team& team, Index count) {
    const Index first = size();
    all_.resize(first + count);
    for (Index id = first; id < size(); ++id) {
      if (team.owner(id) == team.comm.rank()) own_.push_back(id);
    }
    return first;
  }

  /// Collective.
  template <class Count>
  std::int64_t total(const Team& team, Count count) const {
    std::int64_t sum = 0;
    for (const Index id : own_) sum += static_cast<std::int64_t>(std::invoke(count, all_[id]));
    return team.sum(sum);
  }

 private:
  std::vector<Patch> all_;
  std::vector<Index> own_;
};

}  // namespace rankwise::refine
