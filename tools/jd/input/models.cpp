#include "jd/input/models.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "rankwise/error.hpp"

namespace rankwise::jd {
namespace {

using Kind = Model::Kind;
using Point = std::array<std::int64_t, 3>;

int dimensions_of(const Model& model) { return model.kind == Kind::laplace2d ? 2 : 3; }

/// Hydrogen is -Laplacian / 2 - 1 / r in the box from -10 to 10. The Laplacians are unscaled.
double spacing_of(const Model& model) { return 20.0 / static_cast<double>(model.side + 1); }

double coupling_of(const Model& model) {
  return model.kind == Kind::hydrogen ? 0.5 / (spacing_of(model) * spacing_of(model)) : 1;
}

double potential_at(const Model& model, const Point& point) {
  if (model.kind != Kind::hydrogen) return 0;
  double square = 0;
  for (const std::int64_t index : point) {
    const double x = static_cast<double>(2 * index + 1 - model.side) * spacing_of(model) / 2;
    square += x * x;
  }
  return -1 / std::sqrt(square);
}

sparse::PencilRows build_rows(const Model& model, std::int64_t order, Range own) {
  const int dimensions = dimensions_of(model);
  const Point strides{1, model.side, model.side * model.side};
  const double coupling = coupling_of(model);
  sparse::PencilRows rows{{order}};
  rows.pattern.starts.reserve(own.size() + 1);
  rows.pattern.indices.reserve(own.size() * (2 * dimensions + 1));
  rows.a.reserve(rows.pattern.indices.capacity());
  const auto add = [&](std::int64_t column, double value) {
    rows.pattern.indices.push_back(static_cast<sparse::Index>(column));
    rows.a.push_back(value);
  };
  for (std::int64_t row = own.begin; row < own.end; ++row) {
    const Point point{row % model.side, row / model.side % model.side, row / strides[2]};
    for (int axis = dimensions - 1; axis >= 0; --axis) {
      if (point[axis] > 0) add(row - strides[axis], -coupling);
    }
    add(row, 2 * dimensions * coupling + potential_at(model, point));
    for (int axis = 0; axis < dimensions; ++axis) {
      if (point[axis] + 1 < model.side) add(row + strides[axis], -coupling);
    }
    rows.pattern.end_row();
  }
  return rows;
}

}  // namespace

Model parse_model(const std::string& text) {
  constexpr std::int64_t longest_side = 1 << 20;
  constexpr std::array<std::pair<std::string_view, Kind>, 3> kinds{
      {{"hydrogen:", Kind::hydrogen}, {"laplace2d:", Kind::laplace2d}, {"laplace3d:", Kind::laplace3d}}};
  for (const auto& [prefix, kind] : kinds) {
    if (!text.starts_with(prefix)) continue;
    Model model{text, kind};
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data() + prefix.size(), end, model.side).ptr != end || model.side < 1 ||
        model.side > longest_side)
      break;
    if (kind == Kind::hydrogen && model.side % 2 != 0)
      throw bad_input("give an even N, as an odd one puts a point on the nucleus");
    return model;
  }
  throw bad_input("give hydrogen:N, laplace2d:N or laplace3d:N, for a grid of N points a side");
}

Input build_model(const Communicator& comm, const Model& model) {
  const std::int64_t order = model.side * model.side * (dimensions_of(model) == 3 ? model.side : 1);
  check_order(comm, model.name, order, false);
  return {model.name, "", order, false, agree(comm, [&] {
            return build_rows(model, order, block_range(order, comm.size(), comm.rank()));
          })};
}

}  // namespace rankwise::jd
