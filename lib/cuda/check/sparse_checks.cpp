// Seeded random systems, whose solutions are known because the right-hand sides are made from them.
#include <complex>
#include <cstdio>
#include <random>
#include <set>

#include "cuda/check/checks.hpp"
#include "cuda/module/batch_solver.hpp"

namespace rankwise::cuda {
namespace {

using sparse::Index;
using sparse::Pattern;

struct Case {
  Index rows;
  Index columns;
  int further_entries;  ///< in a row, beside the diagonal
  int count;
  int sides;
  int sweeps;
  double most_bytes;
};

Pattern draw_pattern(std::mt19937& random, const Case& size) {
  Pattern pattern{size.columns};
  for (Index row = 0; row < size.rows; ++row) {
    std::set<Index> columns{row % size.columns};
    for (int k = 0; k < size.further_entries; ++k)
      columns.insert(static_cast<Index>(random() % size.columns));
    pattern.indices.insert(pattern.indices.end(), columns.begin(), columns.end());
    pattern.end_row();
  }
  return pattern;
}

template <class T>
std::span<double> doubles_of(std::vector<T>& values) {
  return {reinterpret_cast<double*>(values.data()), values.size() * sizeof(T) / sizeof(double)};
}

template <class T>
std::vector<T> draw(std::mt19937& random, std::size_t count) {
  std::vector<T> values(count);
  for (double& part : doubles_of(values)) part = std::uniform_real_distribution(-1.0, 1.0)(random);
  return values;
}

/// Every seventh system has a zero column. The others have a heavy diagonal, and so a small condition number.
template <class T>
void check_case(std::mt19937& random, const Case& size) {
  const Pattern pattern = draw_pattern(random, size);
  const sparse::QrPlan plan(pattern, sparse::find_supernodes(pattern, sparse::Factor::qr, 1e9), size.sides);
  const std::size_t vectors = std::int64_t{size.count} * size.sides;
  std::vector<T> values = draw<T>(random, size.count * pattern.entries());
  const std::vector<T> expected = draw<T>(random, vectors * size.columns);
  std::vector<T> sides(vectors * size.rows);
  const auto is_singular = [](std::int64_t system) { return system % 7 == 3; };
  for (std::int64_t system = 0; system < size.count; ++system) {
    for (std::int64_t k = 0; k < pattern.entries(); ++k) {
      const Index row = plan.entry_rows[k];
      const Index column = pattern.indices[k];
      T& value = values[system * pattern.entries() + k];
      if (column == row % size.columns) value += 3 + 2 * size.further_entries;
      if (is_singular(system) && column == size.columns / 2) value = 0;
      for (std::int64_t side = system * size.sides; side < (system + 1) * size.sides; ++side)
        sides[side * size.rows + row] += value * expected[side * size.columns + column];
    }
  }
  std::vector<T> found(expected.size(), T(NAN));
  std::vector<double> estimates(size.count);
  BatchSolver(plan, !std::is_same_v<T, double>, size.most_bytes)
      .solve({doubles_of(values), doubles_of(sides), doubles_of(found), estimates}, size.sweeps);
  const std::int64_t length = std::int64_t{size.sides} * size.columns;
  for (std::int64_t system = 0; system < size.count; ++system) {
    expect(sparse::means_singular(estimates[system]) == is_singular(system), "which systems are singular");
    for (std::int64_t k = system * length; !is_singular(system) && k < (system + 1) * length; ++k)
      expect(std::abs(found[k] - expected[k]) < (size.sweeps > 0 ? 1e-10 : 1e-13), "a solution");
  }
}

}  // namespace

void check_sparse() {
  std::mt19937 random(1);
  for (const Case& size : std::initializer_list<Case>{{1, 1, 0, 1, 1, 0, 1e9},
                                                      {50, 50, 0, 9, 2, 0, 1e9},
                                                      {20, 20, 2, 70'000, 1, 0, 1e9},
                                                      {400, 400, 1, 1031, 2, 0, 1e9},
                                                      {300, 170, 2, 301, 1, 0, 1e9},
                                                      {200, 200, 4, 130, 1, 3, 1e9},
                                                      {900, 900, 6, 5, 1, 0, 1e9},
                                                      {90, 60, 3, 50, 3, 0, 1e6},
                                                      {30, 30, 3, 4, 1, 0, 0}}) {
    check_case<double>(random, size);
    check_case<std::complex<double>>(random, size);
    std::printf("%d systems of %d x %d, real and complex: right\n", size.count, size.rows, size.columns);
  }
}

}  // namespace rankwise::cuda
