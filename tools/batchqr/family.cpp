#include "batchqr/family.hpp"

#include <fmt/core.h>

#include "sparse/assembly.hpp"

namespace rankwise::batchqr {
namespace {

using sparse::Index;

constexpr Index no_parameter = -1;

struct Item {
  Index row;
  Index column;
  Value factor;
  Index parameter;
  bool conjugates = false;
};

void add_items(const StoredMatrix& matrix, double sign, Index parameter, std::vector<Item>& items) {
  for (const MatrixEntry& entry : matrix.entries) {
    if (entry.value == 0.0) continue;
    items.push_back({entry.row, entry.column, sign * entry.value, parameter});
    if (matrix.shape.is_stored_once(entry))
      items.push_back({entry.column, entry.row, sign * matrix.shape.mirror(entry).value, parameter});
  }
}

Family family_from(const MatrixShape& shape, const std::vector<Item>& items) {
  sparse::Assembly assembly = sparse::assemble({0, shape.rows}, shape.columns, items);
  Family family{std::move(assembly.pattern), {}, {}};
  family.constants.resize(family.pattern.entries());
  for (std::size_t k = 0; k < items.size(); ++k) {
    const Item& item = items[k];
    if (item.parameter == no_parameter) {
      family.constants[assembly.slots[k]] += item.factor;
    } else {
      family.terms.push_back({assembly.slots[k], item.parameter, item.factor, item.conjugates});
    }
  }
  return family;
}

}  // namespace

Family shifted_family(const StoredMatrix& matrix, const StoredMatrix* mass) {
  const MatrixShape& shape = matrix.shape;
  if (mass != nullptr && (mass->shape.rows != shape.rows || mass->shape.columns != shape.columns)) {
    throw bad_input(fmt::format("{}: the mass matrix is {} by {}, but {} is {} by {}; give one of that size",
                                mass->name, mass->shape.rows, mass->shape.columns, matrix.name, shape.rows,
                                shape.columns));
  }
  std::vector<Item> items;
  add_items(matrix, 1, no_parameter, items);
  if (mass != nullptr) add_items(*mass, -1, 0, items);
  for (Index i = 0; mass == nullptr && i < shape.columns; ++i) items.push_back({i, i, -1, 0});
  Family family = family_from(shape, items);
  family.parameters = 1;
  family.is_complex = shape.is_complex || (mass != nullptr && mass->shape.is_complex);
  return family;
}

Family family_of_values(const StoredMatrix& matrix) {
  const MatrixShape& shape = matrix.shape;
  std::vector<Item> items;
  Index parameter = 0;
  for (const MatrixEntry& entry : matrix.entries) {
    items.push_back({entry.row, entry.column, 1, parameter});
    if (shape.is_stored_once(entry))
      items.push_back({entry.column, entry.row, shape.mirror({0, 0, 1}).value, parameter,
                       shape.symmetry == Symmetry::hermitian});
    ++parameter;
  }
  Family family = family_from(shape, items);
  family.parameters = parameter;
  return family;
}

}  // namespace rankwise::batchqr
