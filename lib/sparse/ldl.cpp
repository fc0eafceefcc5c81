#include "sparse/ldl.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include "sparse/ldl_panels.hpp"

namespace rankwise::sparse {
namespace {

using dense::strip_width;

/// The factor's error relative to a row of the matrix is about this many roundings.
constexpr double most_growth = 1e7;

constexpr Index none = -1;

}  // namespace

/// Each finished panel waits in the list of the next panel that it updates.
struct Ldl::Progress {
  std::vector<double> row_weights;  ///< one over each row's 1-norm
  std::vector<Index> line_of_row;   ///< in the panel at hand
  std::vector<Index> first_waiting;
  std::vector<Index> next_waiting;
  std::vector<Index> rows_done;

  void enlist(const Ldl& ldl, Index panel, Index done) {
    const std::span<const Index> rows = ldl.panels_[panel].rows;
    rows_done[panel] = done;
    if (done < std::ssize(rows))
      next_waiting[panel] = std::exchange(first_waiting[ldl.panel_of_[rows[done]]], panel);
  }
};

Ldl::Ldl(const PencilRows& matrix, const Supernodes& supernodes)
    : matrix_(matrix),
      supernodes_(supernodes),
      places_(inverse_permutation(supernodes.order)),
      lines_(places_.size() * strip_width) {
  std::size_t size = 0;
  for (std::int64_t supernode = 0; supernode < supernodes.count(); ++supernode) {
    for (Index done = 0, width = 0; done < supernodes.width(supernode); done += width) {
      width = static_cast<Index>((supernodes.width(supernode) - done - 1) % strip_width + 1);
      panel_of_.insert(panel_of_.end(), width, static_cast<Index>(panels_.size()));
      panels_.push_back({supernodes.first_columns[supernode] + done, width,
                         supernodes.rows.row(supernode).subspan(done), nullptr});
      size += panels_.back().rows.size() * width;
    }
  }
  values_.resize(size + strip_width);
  double* next = values_.data();
  for (Panel& panel : panels_) panel.values = std::exchange(next, next + panel.rows.size() * panel.width);
}

void Ldl::load_columns(const Panel& panel, double shift, Progress& progress) {
  for (Index line = 0; line < std::ssize(panel.rows); ++line) progress.line_of_row[panel.rows[line]] = line;
  std::fill_n(lines_.data(), panel.rows.size() * strip_width, 0);
  const Pattern& pattern = matrix_.pattern;
  for (int j = 0; j < panel.width; ++j) {
    const Index column = supernodes_.order[panel.first_column + j];
    for (std::int64_t at = pattern.starts[column]; at < pattern.starts[column + 1]; ++at) {
      const Index row = places_[pattern.indices[at]];
      if (row >= panel.first_column)
        lines_[progress.line_of_row[row] * strip_width + j] = matrix_.shifted(column, at, shift);
    }
  }
}

void Ldl::apply_earlier_panels(Index target, Progress& progress) {
  for (Index next = progress.first_waiting[target]; next != none;) {
    const Index source = std::exchange(next, progress.next_waiting[next]);
    progress.enlist(*this, source,
                    update_panel(panels_[source], progress.rows_done[source], panels_[target],
                                 progress.line_of_row.data(), lines_.data()));
  }
}

std::optional<std::int64_t> Ldl::factor(double shift) {
  const std::vector<Index> per_panel(panels_.size(), none);
  Progress progress{std::vector<double>(places_.size()), places_, per_panel, per_panel, per_panel};
  const Pattern& pattern = matrix_.pattern;
  for (std::int64_t row = 0; row < pattern.rows(); ++row) {
    double norm = 0;
    for (std::int64_t at = pattern.starts[row]; at < pattern.starts[row + 1]; ++at)
      norm += std::abs(matrix_.shifted(row, at, shift));
    progress.row_weights[places_[row]] = 1 / norm;
  }
  std::int64_t negatives = 0;
  for (Index index = 0; index < std::ssize(panels_); ++index) {
    const Panel& panel = panels_[index];
    load_columns(panel, shift, progress);
    apply_earlier_panels(index, progress);
    if (!(factor_panel(panel, progress.row_weights.data(), lines_.data()) <= most_growth))
      return std::nullopt;
    for (std::int64_t j = 0; j < panel.width; ++j) negatives += panel.values[j * panel.width + j] < 0 ? 1 : 0;
    progress.enlist(*this, index, panel.width);
  }
  return negatives;
}

void Ldl::solve(double* strip) {
  constexpr std::size_t line_bytes = strip_width * sizeof(double);
  for (std::size_t row = 0; row < places_.size(); ++row)
    std::memcpy(&lines_[places_[row] * strip_width], strip + row * strip_width, line_bytes);
  solve_panels(panels_, lines_.data());
  for (std::size_t row = 0; row < places_.size(); ++row)
    std::memcpy(strip + row * strip_width, &lines_[places_[row] * strip_width], line_bytes);
}

}  // namespace rankwise::sparse
