#pragma once

#include <cstddef>

namespace rankwise {

/// Calls `move(first_row, rows, column)` on every column of each strip of rows. Then a cache line is used up
/// at once, whether it runs along a row or down a column.
template <class Move>
void for_each_strip(std::size_t rows, std::size_t columns, Move move) {
  constexpr std::size_t strip = 8;
  std::size_t first = 0;
  for (; first + strip <= rows; first += strip) {
    for (std::size_t column = 0; column < columns; ++column) move(first, strip, column);
  }
  for (std::size_t column = 0; column < columns; ++column) move(first, rows - first, column);
}

}  // namespace rankwise
