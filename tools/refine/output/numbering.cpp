#include "refine/output/numbering.hpp"

#include <numeric>

namespace rankwise::refine {
namespace {

/// The side from which a wall is listed, or `none` if it is gone or another patch lists it.
Edge listed_side(const Wall& wall, Index patch) {
  if (wall.is_border()) return patch < wall.patch ? wall.sides[0] : none;
  return wall.sides[0] != none ? wall.sides[0] : wall.sides[1];
}

}  // namespace

Numbering::Numbering(const Team& team, const Input& input, const Result& result, const Listing& listing)
    : patches_(result.patches),
      outline_(result.survey.domain.outline),
      listing_(listing),
      attributes_(input.width),
      input_nodes_(input.count),
      marked_corners_(result.survey.marked_corners) {
  std::ranges::sort(marked_corners_, {}, &Survey::Corner::number);
  count_all(team);
  if (listing.drops_unused) find_unused(team, input);
  if (listing.has_neighbors) share_numbers(team, Kind::neighbors);
  if (listing.has_midpoints) share_numbers(team, Kind::edges);
}

void Numbering::count_all(const Team& team) {
  const std::array all{&made_starts_, &triangle_starts_, &line_starts_, &edge_starts_};
  std::vector<double> counts(all.size() * patches_.size());
  team.share(patches_.own(), [&](Index id, int) {
    const Patch& patch = patches_[id];
    double lines = 0;
    double half_edges = 3.0 * patch.live;
    for (const Wall& wall : patch.mesh.walls) {
      const bool is_listed = listed_side(wall, id) != none;
      lines += is_listed && wall.segment != none ? 1 : 0;
      if (wall.is_border() ? wall.sides[0] != none : wall.is_boundary() && is_listed)
        half_edges += is_listed ? 1 : -1;
    }
    std::ranges::copy(std::array<double, 4>{1.0 * patch.made(), 1.0 * patch.live, lines, half_edges / 2},
                      &counts[all.size() * id]);
  });
  sum_over_ranks(team.comm, counts);
  for (std::size_t k = 0; k < all.size(); ++k) {
    all[k]->push_back(0);
    for (Index id = 0; id < patches_.size(); ++id)
      all[k]->push_back(all[k]->back() + static_cast<std::int64_t>(counts[all.size() * id + k]));
  }
}

void Numbering::find_unused(const Team& team, const Input& input) {
  const int ranks = team.comm.size();
  std::vector<std::vector<Index>> used(ranks);
  for (const Index id : patches_.own()) {
    const Mesh& mesh = patches_[id].mesh;
    std::vector<char> is_used(mesh.vertices.size());
    for (const Triangle& triangle : mesh.triangles) {
      if (triangle.is_live())
        is_used[triangle.corners[0]] = is_used[triangle.corners[1]] = is_used[triangle.corners[2]] = 1;
    }
    for (Index vertex = 0; vertex < patches_[id].imported(); ++vertex) {
      const auto name = static_cast<std::int64_t>(mesh.vertices.names[vertex]);
      if (is_used[vertex] != 0 && name < input.count)
        used[block_owner(input.count, ranks, name)].push_back(static_cast<Index>(name));
    }
  }
  const Range own = block_range(input.count, ranks, team.comm.rank());
  std::vector<char> is_used(own.size());
  for (const Index number : joined(all_to_all(team.comm, std::move(used)))) is_used[number - own.begin] = 1;
  for (std::int64_t number = own.begin; number < own.end; ++number) {
    if (is_used[number - own.begin] == 0) unused_.push_back(static_cast<Index>(number));
  }
  unused_ = joined(all_gather(team.comm, unused_));
  input_nodes_ -= std::ssize(unused_);
}

std::int64_t Numbering::number_of(Name name) const {
  const auto low = static_cast<Index>(name);
  if (name != low) return input_nodes_ + made_starts_[(name >> 32) - 1] + low;
  return low - (std::ranges::lower_bound(unused_, low) - unused_.begin());
}

std::size_t Numbering::width(Kind kind) const {
  if (kind == Kind::triangles) return listing_.has_midpoints ? 6 : 3;
  return kind == Kind::neighbors || listing_.has_midpoints ? 3 : 2;
}

std::int32_t Numbering::marker(const Mesh& mesh, Edge edge) const {
  return is_wall(mesh.across(edge)) ? outline_.marker(mesh.wall(mesh.across(edge)).segment) : 0;
}

void Numbering::find_edges(Kind kind, Index patch, Buffer<Edge>& edges) const {
  const Mesh& mesh = patches_[patch].mesh;
  edges.resize(starts(kind)[patch + 1] - starts(kind)[patch] + 1);
  std::size_t count = 0;
  const auto keep_if = [&](Edge edge, bool holds) {
    edges[count] = edge;
    count += holds ? 1 : 0;
  };
  if (kind == Kind::lines || kind == Kind::edges) {
    for (const Wall& wall : mesh.walls)
      keep_if(listed_side(wall, patch),
              listed_side(wall, patch) != none && (kind == Kind::edges || wall.segment != none));
  }
  for (Index slot = 0; kind != Kind::lines && slot < mesh.slots(); ++slot) {
    if (!mesh.triangles[slot].is_live()) continue;
    if (kind != Kind::edges) keep_if(edge_of(slot, 0), true);
    for (Edge edge = edge_of(slot, 0); kind == Kind::edges && edge < edge_of(slot, 3); ++edge)
      keep_if(edge, mesh.across(edge) < edge);
  }
  edges.pop_back();
}

/// For each edge of the patch: its own number, or that of the triangle across it. A triangle has its own in
/// the unused place after its edges.
void Numbering::number_edges(Kind kind, Index patch, Buffer<std::int64_t>& numbers) const {
  const Mesh& mesh = patches_[patch].mesh;
  thread_local Buffer<Edge> listed;
  find_edges(kind, patch, listed);
  numbers.assign(edge_of(mesh.slots(), 0), -1);
  std::int64_t number = starts(kind)[patch];

  const auto tell_twin = [&](Edge edge) {
    if (is_wall(mesh.across(edge)) && mesh.wall(mesh.across(edge)).is_border()) return;
    if (mesh.twin(edge) != none) numbers[mesh.twin(edge)] = number;
  };
  for (const Edge edge : listed) {
    if (kind == Kind::edges) {
      numbers[edge] = number;
      tell_twin(edge);
    } else {
      numbers[edge + 3] = number;
      for (Index k = 0; k < 3; ++k) tell_twin(edge + k);
    }
    ++number;
  }
  const auto& foreign = kind == Kind::edges ? foreign_edges_ : foreign_triangles_;
  if (foreign.empty()) return;
  for (const Foreign& entry : foreign[patch]) numbers[entry.at.edge] = entry.number;
}

void Numbering::share_numbers(const Team& team, Kind kind) {
  std::vector<Foreign> told =
      team.collect<Foreign>(patches_.own(), [&](Index id, std::vector<Foreign>& found) {
        thread_local Buffer<std::int64_t> numbers;
        number_edges(kind, id, numbers);
        for (const Wall& wall : patches_[id].mesh.walls) {
          if (!wall.is_border() || wall.sides[0] == none) continue;
          const std::int64_t number = numbers[kind == Kind::edges ? wall.sides[0] : wall.sides[0] | 3];
          if (number >= 0) found.push_back({{wall.patch, wall.sides[1]}, number});
        }
      });
  auto& foreign = kind == Kind::edges ? foreign_edges_ : foreign_triangles_;
  foreign.resize(patches_.size());
  for (const Foreign& entry :
       team.deliver(std::move(told), [](const Foreign& sent) { return sent.at.patch; }))
    foreign[entry.at.patch].push_back(entry);
}

void Numbering::list_input(const PointBlock& block, Nodes& nodes) const {
  nodes.first = number_of(block.first);
  nodes.points.resize(block.size());
  nodes.markers.resize(block.size());
  nodes.attributes.resize(block.attributes.size());
  auto corner = std::ranges::lower_bound(marked_corners_, block.first, {}, &Survey::Corner::number);
  std::size_t count = 0;
  for_all_but(block, unused_, [&](Index k) {
    const std::int32_t implied =
        corner != marked_corners_.end() && corner->number == block.first + k ? corner++->marker : 0;
    nodes.points[count] = block.points[k];
    nodes.markers[count] = !block.markers.empty() && block.markers[k] != 0 ? block.markers[k] : implied;
    for (std::size_t j = 0; j < attributes_; ++j)
      nodes.attributes[count * attributes_ + j] = block.attributes[k * attributes_ + j];
    ++count;
  });
  nodes.points.resize(count);
}

void Numbering::list_made(Index patch, Nodes& nodes) const {
  const Vertices& vertices = patches_[patch].mesh.vertices;
  const Index first = patches_[patch].imported();
  nodes.first = input_nodes_ + made_starts_[patch];
  nodes.points.assign(vertices.points.data() + first, vertices.points.data() + vertices.size());
  nodes.attributes.assign(vertices.attributes.data() + first * attributes_,
                          vertices.attributes.data() + vertices.attributes.size());
  nodes.markers.resize(nodes.points.size());
  for (Index k = 0; k < nodes.markers.size(); ++k)
    nodes.markers[k] = outline_.marker(vertices.site(first + k));
}

void Numbering::list_midpoints(Index patch, Nodes& nodes) const {
  const Mesh& mesh = patches_[patch].mesh;
  thread_local Buffer<Edge> edges;
  find_edges(Kind::edges, patch, edges);
  nodes.first = first_midpoint() + edge_starts_[patch];
  nodes.points.clear();
  nodes.markers.clear();
  nodes.attributes.clear();
  for (const Edge edge : edges) {
    nodes.points.push_back(0.5 * (mesh.point(mesh.from(edge)) + mesh.point(mesh.to(edge))));
    nodes.markers.push_back(marker(mesh, edge));
    for (std::size_t j = 0; j < attributes_; ++j)
      nodes.attributes.push_back(std::midpoint(mesh.vertices.attributes_of(mesh.from(edge))[j],
                                               mesh.vertices.attributes_of(mesh.to(edge))[j]));
  }
}

void Numbering::list(Kind kind, Index patch, Run& run) const {
  const Mesh& mesh = patches_[patch].mesh;
  run.mesh = &mesh;
  run.first = starts(kind)[patch];
  run.width = width(kind);
  find_edges(kind, patch, run.edges);
  run.nodes.resize(run.size() * run.width);
  if (run.size() == 0) return;

  const bool is_triangle = kind == Kind::triangles || kind == Kind::neighbors;
  thread_local Buffer<std::int64_t> kept_numbers;
  Buffer<std::int64_t>& numbers = kept_numbers;
  if (kind == Kind::neighbors || listing_.has_midpoints) {
    number_edges(kind == Kind::neighbors ? kind : Kind::edges, patch, numbers);
    const std::size_t count = is_triangle ? 3 : 1;
    const std::int64_t offset = kind == Kind::neighbors ? 0 : first_midpoint();
    for (std::size_t k = 0; k < run.size(); ++k) {
      for (std::size_t j = 0; j < count; ++j)
        run.nodes[(k + 1) * run.width - count + j] = offset + numbers[run.edges[k] + j];
    }
  }
  if (kind == Kind::neighbors) return;
  const auto number = [&](Index vertex) { return number_of(name_of(mesh.vertices, patch, vertex)); };
  numbers.resize(kind == Kind::lines ? 0 : mesh.vertices.size());
  for (Index vertex = 0; vertex < numbers.size(); ++vertex) numbers[vertex] = number(vertex);
  std::int64_t* nodes = run.nodes.data();
  for (const Edge edge : run.edges) {
    if (is_triangle) {
      for (Index k = 0; k < 3; ++k) nodes[k] = numbers[mesh.apex(edge + k)];
    } else {
      nodes[0] = number(mesh.from(edge));
      nodes[1] = number(mesh.to(edge));
    }
    nodes += run.width;
  }
}

}  // namespace rankwise::refine
