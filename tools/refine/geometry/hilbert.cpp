#include "refine/geometry/hilbert.hpp"

#include <array>
#include <bit>
#include <numeric>

namespace rankwise::refine {
namespace {

constexpr int step_bits = 3;  // of each coordinate
constexpr int step_cells = 1 << 2 * step_bits;

/// For a square's turn and one of its cells: the cell's place on the curve, times 4, and the cell's own turn.
/// A turn's low bit swaps the axes, and its high bit reverses both.
constexpr auto steps = [] {
  std::array<std::array<std::uint8_t, step_cells>, 4> table{};
  for (int first_turn = 0; first_turn < 4; ++first_turn) {
    for (int cell = 0; cell < step_cells; ++cell) {
      int turn = first_turn;
      int place = 0;
      for (int bit = step_bits - 1; bit >= 0; --bit) {
        int x = (cell >> (step_bits + bit) & 1) ^ turn >> 1;
        int y = (cell >> bit & 1) ^ turn >> 1;
        if (turn % 2 != 0) std::swap(x, y);
        place = 4 * place + (3 * x ^ y);
        if (y == 0) turn ^= 1 + 2 * x;
      }
      table[first_turn][cell] = static_cast<std::uint8_t>(4 * place + turn);
    }
  }
  return table;
}();

std::uint32_t place_on_curve(std::uint32_t x, std::uint32_t y, int bits) {
  constexpr std::uint32_t mask = (1 << step_bits) - 1;
  std::uint32_t place = 0;
  std::uint32_t step = 0;
  for (int shift = bits - step_bits; shift >= 0; shift -= step_bits) {
    step = steps[step % 4][(x >> shift & mask) << step_bits | (y >> shift & mask)];
    place = place * step_cells + step / 4;
  }
  return place;
}

constexpr std::uint32_t crowd = 8;

void sort_by_coordinates(std::span<const Point> points, std::span<std::uint32_t> order) {
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) { return points[a] < points[b]; });
}

/// A counting sort into about as many squares as there are points.
void sort_along_curve(std::span<const Point> points, std::span<std::uint32_t> order, int depth_left) {
  Box box;
  for (const std::uint32_t index : order) box.add(points[index]);
  if (order.size() <= crowd || box.extent() < 1e-290 || depth_left == 0)
    return sort_by_coordinates(points, order);
  const int bits = std::min(static_cast<int>(std::bit_width(order.size())) / 2, 9);
  const int table_bits = (bits + step_bits - 1) / step_bits * step_bits;
  const double scale = 0.999999 * (1 << table_bits) / box.extent();
  std::vector<std::uint32_t> starts((std::size_t{1} << 2 * bits) + 1);
  Buffer<std::array<std::uint32_t, 2>> placed(order.size());
  for (std::size_t k = 0; k < order.size(); ++k) {
    const Point at = scale * (points[order[k]] - box.low);
    const std::uint32_t place =
        place_on_curve(static_cast<std::uint32_t>(at.x), static_cast<std::uint32_t>(at.y), table_bits) >>
        2 * (table_bits - bits);
    placed[k] = {place, order[k]};
    ++starts[place + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const auto& [place, index] : placed) order[starts[place]++] = index;

  std::uint32_t begin = 0;
  for (const std::uint32_t end : starts) {
    const auto square = order.subspan(begin, end - begin);
    if (square.size() > 1)
      square.size() > crowd ? sort_along_curve(points, square, depth_left - 1)
                            : sort_by_coordinates(points, square);
    begin = end;
  }
}

}  // namespace

Buffer<std::uint32_t> hilbert_order(std::span<const Point> points) {
  constexpr int most_depth = 32;
  Buffer<std::uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  sort_along_curve(points, order, most_depth);
  return order;
}

}  // namespace rankwise::refine
