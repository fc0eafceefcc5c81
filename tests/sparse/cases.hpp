#pragma once

#include <random>

#include "sparse/pencil.hpp"
#include "support/properties.hpp"

namespace rankwise::test {

/// A banded matrix with random entries, some on each row and all of the diagonal. It is symmetric if it is
/// square.
inline dense::Matrix pick_sparse(std::int64_t rows, std::int64_t columns, std::int64_t band) {
  std::mt19937 random(pick(0, 1 << 30));
  std::uniform_real_distribution draw(-1.0, 1.0);
  dense::Matrix a(rows, columns);
  for (std::int64_t i = 0, count = pick(0, 4); i < rows; ++i) {
    for (int k = 0; k <= count; ++k) {
      const auto j = (i + (k == 0 ? 0 : static_cast<std::int64_t>(random() % band))) % columns;
      if (rows == columns && j < i) continue;
      a(i, j) = draw(random);
      if (rows == columns) a(j, i) = a(i, j);
    }
  }
  return a;
}

inline sparse::PencilRows rows_of(const dense::Matrix& a, Range rows) {
  sparse::PencilRows own{{a.columns}};
  for (std::int64_t i = rows.begin; i < rows.end; ++i) {
    for (sparse::Index j = 0; j < a.columns; ++j) {
      if (a(i, j) == 0) continue;
      own.pattern.indices.push_back(j);
      own.a.push_back(a(i, j));
    }
    own.pattern.end_row();
  }
  return own;
}

}  // namespace rankwise::test
