#include "dense/chain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rankwise::dense {
namespace {

constexpr int no_exponent = -2048;

using Square = std::array<std::array<double, panel_width>, panel_width>;

/// `head` has `width` columns, row by row.
Slab slab_of(std::vector<double>& head, std::int64_t width, const Block& block, std::int64_t panel,
             std::int64_t chunk) {
  return {&head[panel_width * (panel * width + chunk)], width, block.column(panel_width * chunk),
          block.stride, round_up(block.rows, row_multiple)};
}

void rotate_head(const Square& rotation, const Slab& slab, bool in_reverse) {
  for (int j = 0; j < panel_width; ++j) {
    std::array<double, panel_width> rotated{};
    for (int i = 0; i < panel_width; ++i) {
      for (int k = 0; k < panel_width; ++k)
        rotated[i] += (in_reverse ? rotation[k][i] : rotation[i][k]) * slab.head[k * slab.head_stride + j];
    }
    for (int i = 0; i < panel_width; ++i) slab.head[i * slab.head_stride + j] = rotated[i];
  }
}

/// One side of each exchange is zero.
void exchange_rows(const Intake& intake, const Slab& slab) {
  for (int k = 0; k < intake.count; ++k) {
    for (int j = 0; j < panel_width; ++j) {
      std::swap(slab.head[(intake.first_slot + k) * slab.head_stride + j],
                slab.body[j * slab.body_stride + intake.first_row + k]);
    }
  }
}

/// By Givens rotations, whose product it returns.
Square make_head_triangular(const Slab& slab) {
  Square product{};
  for (int i = 0; i < panel_width; ++i) product[i][i] = 1;
  for (int k = 0; k < panel_width; ++k) {
    for (int i = k + 1; i < panel_width; ++i) {
      double* const upper = slab.head + k * slab.head_stride;
      double* const lower = slab.head + i * slab.head_stride;
      if (std::abs(lower[k]) > 0x1p-450) {
        const double length = std::hypot(upper[k], lower[k]);
        const auto rotate = [cosine = upper[k] / length, sine = lower[k] / length](double& a, double& b) {
          std::tie(a, b) = std::pair(cosine * a + sine * b, cosine * b - sine * a);
        };
        for (int j = 0; j < panel_width; ++j) {
          rotate(upper[j], lower[j]);
          rotate(product[k][j], product[i][j]);
        }
      }
      lower[k] = 0;
    }
  }
  return product;
}

/// A block's intakes are for consecutive panels.
const Intake* intake_of(const Block& block, std::int64_t panel) {
  const std::int64_t index = block.intakes.empty() ? -1 : panel - block.intakes.front().panel;
  return index >= 0 && index < std::ssize(block.intakes) ? &block.intakes[index] : nullptr;
}

void apply_panel(const Block& block, std::int64_t panel, const Slab& slab, bool in_reverse) {
  const Intake* intake = intake_of(block, panel);
  if (intake != nullptr && !in_reverse) {
    exchange_rows(*intake, slab);
    rotate_head(intake->rotation, slab, in_reverse);
  }
  reflect(block.panels[panel - block.first_panel], block.column(panel_width * panel), slab, in_reverse);
  if (intake != nullptr && in_reverse) {
    rotate_head(intake->rotation, slab, in_reverse);
    exchange_rows(*intake, slab);
  }
}

}  // namespace

Chain::Chain(std::int64_t columns)
    : columns_(columns), width_(round_up(columns, panel_width)), exponents_(columns, no_exponent) {}

// Exponents go in large steps, so that ordinary numbers are never scaled.
void Chain::scale_column(Block& block, std::int64_t column, double largest) {
  constexpr int step = 128;
  if (largest == 0) return;
  int& exponent = exponents_[column];
  const int needed = largest > 0x1p-64 && largest < 0x1p64
                         ? 0
                         : static_cast<int>(std::lround(std::log2(largest) / step)) * step;
  for (std::int64_t row = 0; needed > exponent && row < rows_; ++row) {
    triangle_[row * width_ + column] = std::ldexp(triangle_[row * width_ + column], exponent - needed);
  }
  exponent = std::max(exponent, needed);
  const double half = exponent == 0 ? 1 : std::ldexp(1.0, -exponent / 2);
  for (std::int64_t row = 0; exponent != 0 && row < block.rows; ++row)
    block.column(column)[row] = block.column(column)[row] * half * half;
}

void Chain::take_rows(Block& block, std::int64_t panel, const Slab& slab) {
  const std::int64_t taken =
      block.intakes.empty() ? 0 : block.intakes.back().first_row + block.intakes.back().count;
  const std::int64_t count =
      std::min(std::min(panel_width * (panel + 1), columns_) - rows_, block.rows - taken);
  if (count <= 0) return;
  Intake& intake = block.intakes.emplace_back(
      Intake{panel, static_cast<int>(rows_ - panel_width * panel), static_cast<int>(count), taken});
  exchange_rows(intake, slab);
  intake.rotation = make_head_triangular(slab);
  rows_ += count;
}

// Each chunk of columns meets all earlier panels in turn, so it stays in the first cache and they are only
// read.
void Chain::fold(Block& block, std::span<const double> largest) {
  for (std::int64_t column = 0; column < columns_; ++column) scale_column(block, column, largest[column]);
  const std::int64_t zeros =
      std::ranges::find_if(largest, [](double size) { return size > 0; }) - largest.begin();
  const std::int64_t panels = round_up(std::min(rows_ + block.rows, columns_), panel_width) / panel_width;
  triangle_.resize(panels * panel_width * width_);
  block.first_panel = std::min(zeros, rows_) / panel_width;
  block.panels.clear();
  block.intakes.clear();
  for (std::int64_t chunk = block.first_panel; chunk < width_ / panel_width; ++chunk) {
    for (std::int64_t panel = block.first_panel; panel < std::min(chunk, panels); ++panel) {
      apply_panel(block, panel, slab_of(triangle_, width_, block, panel, chunk), /*in_reverse=*/false);
    }
    if (chunk >= panels) continue;
    const Slab slab = slab_of(triangle_, width_, block, chunk, chunk);
    take_rows(block, chunk, slab);
    factor_panel(slab, block.panels.emplace_back());
  }
}

Matrix Chain::take_triangle() {
  Matrix triangle(rows_, columns_);
  for (std::int64_t column = 0; column < columns_; ++column) {
    const int exponent = std::exchange(exponents_[column], no_exponent);
    for (std::int64_t row = 0; row < std::min(column + 1, rows_); ++row) {
      const double value = triangle_[row * width_ + column];
      triangle(row, column) = exponent == 0 ? value : std::ldexp(value, exponent);
    }
  }
  triangle_.clear();
  rows_ = 0;
  return triangle;
}

void unfold(std::span<Block> blocks, const Matrix& top, double*& spare) {
  const std::int64_t width = round_up(top.columns, panel_width);
  std::vector<double> head(round_up(top.rows, panel_width) * width);
  std::vector<std::int64_t> used_panels(width / panel_width);  // below them a chunk is zero, as in a triangle
  for (std::int64_t column = 0; column < top.columns; ++column) {
    std::int64_t& used = used_panels[column / panel_width];
    for (std::int64_t row = 0; row < top.rows; ++row) {
      head[row * width + column] = top(row, column);
      if (top(row, column) != 0) used = std::max(used, row / panel_width + 1);
    }
  }
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
    const Block result{spare, block->stride, block->rows};
    for (std::int64_t chunk = 0; chunk < std::ssize(used_panels); ++chunk) {
      std::fill_n(result.column(panel_width * chunk), panel_width * result.stride, 0);
      const std::int64_t end = std::min(used_panels[chunk], block->first_panel + std::ssize(block->panels));
      for (std::int64_t panel = end - 1; panel >= block->first_panel; --panel) {
        apply_panel(*block, panel, slab_of(head, width, result, panel, chunk), /*in_reverse=*/true);
      }
    }
    std::swap(block->values, spare);
  }
}

}  // namespace rankwise::dense
