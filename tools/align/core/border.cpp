#include "align/core/border.hpp"

#include <cstring>

namespace rankwise::align {
namespace {

template <class Work>
void with_narrowest_type(const Model& model, Work work) {
  if (model.difference_bytes == 1) return work(std::int8_t{});
  if (model.difference_bytes == 2) return work(std::int16_t{});
  work(std::int32_t{});
}

template <class Narrow, std::int32_t Edge::* Field>
Bytes narrow(std::span<const Edge> edges) {
  Bytes bytes(edges.size() * sizeof(Narrow));
  std::byte* out = bytes.data();
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const auto value = static_cast<Narrow>(edges[k].*Field);
    std::memcpy(out + k * sizeof value, &value, sizeof value);
  }
  return bytes;
}

template <class Narrow>
std::int32_t widen(const std::byte* bytes, std::size_t index) {
  Narrow value;
  std::memcpy(&value, bytes + index * sizeof value, sizeof value);
  return value;
}

void set_to_matrix_border(Score origin, std::int64_t count, Edge first, Edge rest, Border& border) {
  border.origin = origin;
  border.edges.assign(count, rest);
  if (count > 0) border.edges.front() = first;
}

/// The best score after the first cell, and how far along the border it first occurs.
std::pair<Score, std::int64_t> highest_of(const Border& border) {
  std::pair<Score, std::int64_t> best(End::unreached, 0);
  Score score = border.origin;
  for (std::int64_t k = 0; k < border.size(); ++k) {
    score += border.edges[k].step;
    if (score > best.first) best = {score, k + 1};
  }
  return best;
}

}  // namespace

Score Border::last_score() const {
  Score score = origin;
  for (const Edge& edge : edges) score += edge.step;
  return score;
}

std::vector<Border> split_border(const Border& border, std::int64_t length) {
  std::vector<Border> parts;
  for (std::int64_t first = 0; first < border.size(); first += length) {
    const auto edges = std::span(border.edges).subspan(first, std::min(length, border.size() - first));
    parts.push_back(
        {parts.empty() ? border.origin : parts.back().last_score(), {edges.begin(), edges.end()}});
  }
  return parts;
}

PackedBorder pack_border(const Model& model, const Border& border) {
  PackedBorder packed{border.origin, {}, {}};
  with_narrowest_type(model, [&]<class Narrow>(Narrow) {
    packed.steps = narrow<Narrow, &Edge::step>(border.edges);
    if (model.scoring.gap_open > 0) packed.credits = narrow<Narrow, &Edge::credit>(border.edges);
  });
  return packed;
}

void unpack_border(const Model& model, const PackedBorder& packed, Border& border, std::int64_t most) {
  border.origin = packed.origin;
  border.edges.resize(std::min(std::ssize(packed.steps) / model.difference_bytes, most));
  with_narrowest_type(model, [&]<class Narrow>(Narrow) {
    const std::span<Edge> edges = border.edges;
    const std::byte* steps = packed.steps.data();
    const std::byte* credits = packed.credits.data();
    const bool affine = !packed.credits.empty();
    for (std::size_t k = 0; k < edges.size(); ++k) {
      edges[k] = {widen<Narrow>(steps, k), affine ? widen<Narrow>(credits, k) : 0};
    }
  });
}

void set_to_top_row(const Model& model, Range columns, Border& border) {
  set_to_matrix_border(model.border_score({0, columns.begin}), columns.size(),
                       model.top_edge(columns.begin + 1), model.top_edge(2), border);
}

void set_to_left_column(const Model& model, Range rows, Border& border) {
  set_to_matrix_border(model.border_score({rows.begin, 0}), rows.size(), model.left_edge(rows.begin + 1),
                       model.left_edge(2), border);
}

void append_gap(const Model& model, std::int64_t count, int credit, Border& border) {
  if (count <= 0) return;
  Score score = model.local() ? border.last_score() : 0;
  border.edges.resize(border.size() + count, model.gap_edge(false));
  const std::span<Edge> gap = std::span(border.edges).last(count);
  gap.front().step -= model.scoring.gap_open - credit;
  if (!model.local()) return;
  for (Edge& edge : gap) {
    edge.step = static_cast<std::int32_t>(std::max<Score>(edge.step, -score));
    score += edge.step;
  }
}

void improve_along_row(const Border& row, Cell first, End& end) {
  const auto [score, distance] = highest_of(row);
  end.improve({score, {first.row, first.column + distance}});
}

void improve_along_column(const Border& column, Cell first, End& end) {
  const auto [score, distance] = highest_of(column);
  end.improve({score, {first.row + distance, first.column}});
}

}  // namespace rankwise::align
