// Numbers from 0 for the nodes and elements of a mesh in patches. Nodes are the input's points in their
// order, then those that each patch made, and then each patch's midpoints. Elements go patch by patch.
#pragma once

#include "refine/meshing.hpp"

namespace rankwise::refine {

struct Listing {
  bool has_midpoints = false;
  bool has_neighbors = false;
  bool has_edges = false;
  bool drops_unused = false;  ///< the input's points that no triangle has
};

enum class Kind {
  triangles,
  neighbors,  ///< triangles, with the numbers of those beside them in place of nodes, or -1
  lines,      ///< edges on segments, with the mesh on their left
  edges,
};

/// Consecutive nodes.
struct Nodes {
  std::int64_t first = 0;
  Buffer<Point> points;
  Buffer<std::int32_t> markers;
  Buffer<double> attributes;
};

/// The elements of one patch.
struct Run {
  const Mesh* mesh = nullptr;
  std::int64_t first = 0;
  std::size_t width = 0;
  Buffer<Edge> edges;  ///< each element's own, or its edge 0
  Buffer<std::int64_t>
      nodes;  ///< `width` for each: corners, and then the midpoint opposite each or between them

  std::size_t size() const { return edges.size(); }
};

/// The constructor is collective. The other members are for any thread of the rank that holds what they list.
class Numbering {
 public:
  Numbering(const Team& team, const Input& input, const Result& result, const Listing& listing);

  const Listing& listing() const { return listing_; }
  std::int64_t nodes() const { return first_midpoint() + (listing_.has_midpoints ? count(Kind::edges) : 0); }
  std::int64_t count(Kind kind) const { return starts(kind).back(); }
  std::size_t width(Kind kind) const;
  std::int32_t marker(const Mesh& mesh, Edge edge) const;

  void list_input(const PointBlock& block, Nodes& nodes) const;
  void list_made(Index patch, Nodes& nodes) const;
  void list_midpoints(Index patch, Nodes& nodes) const;
  void list(Kind kind, Index patch, Run& run) const;

 private:
  using Starts = std::vector<std::int64_t>;

  const Starts& starts(Kind kind) const {
    return kind == Kind::lines ? line_starts_ : kind == Kind::edges ? edge_starts_ : triangle_starts_;
  }
  std::int64_t first_midpoint() const { return input_nodes_ + made_starts_.back(); }
  std::int64_t number_of(Name name) const;
  void count_all(const Team& team);
  void find_unused(const Team& team, const Input& input);
  void find_edges(Kind kind, Index patch, Buffer<Edge>& edges) const;
  void number_edges(Kind kind, Index patch, Buffer<std::int64_t>& numbers) const;
  void share_numbers(const Team& team, Kind kind);

  const Patches& patches_;
  const Outline& outline_;
  Listing listing_;
  std::size_t attributes_;
  std::int64_t input_nodes_;
  std::vector<Survey::Corner> marked_corners_;
  std::vector<Index> unused_;
  Starts made_starts_;
  Starts triangle_starts_;
  Starts line_starts_;
  Starts edge_starts_;

  struct Foreign {
    Address at;
    std::int64_t number;
  };

  /// For each patch, the numbers of the triangles and of the edges across its borders.
  std::vector<std::vector<Foreign>> foreign_triangles_;
  std::vector<std::vector<Foreign>> foreign_edges_;
};

}  // namespace rankwise::refine
