// A - shift B = L D L' without pivoting, by the left-looking supernodal method (Ng and Peyton, "Block sparse
// Cholesky algorithms on advanced uniprocessor computers", 1993). Nothing here is collective.
//
// Supernodes are cut into panels of at most eight columns, stored row by row. Updating a panel and solving
// for a strip are then the same loop, and both read L once and in order. As the matrix may be indefinite,
// growth is measured.
#pragma once

#include <optional>

#include "sparse/pencil.hpp"
#include "sparse/supernodes.hpp"

namespace rankwise::sparse {

class Ldl {
 public:
  /// It keeps both references.
  Ldl(const PencilRows& matrix, const Supernodes& supernodes);

  /// Returns the number of negative eigenvalues, or nothing if the factor would not be accurate.
  std::optional<std::int64_t> factor(double shift);

  void solve(double* strip);

  struct Panel {
    Index first_column;
    int width;
    std::span<const Index> rows;  ///< its own columns first
    double* values;               ///< of L, with 1 / D on the diagonal
  };

 private:
  struct Progress;

  void load_columns(const Panel& panel, double shift, Progress& progress);
  void apply_earlier_panels(Index target, Progress& progress);

  const PencilRows& matrix_;
  const Supernodes& supernodes_;
  std::vector<Index> places_;    ///< of the matrix's columns in the order of elimination
  std::vector<Index> panel_of_;  ///< each column
  std::vector<Panel> panels_;
  LargeArray<double> values_;
  LargeArray<double> lines_;  ///< a panel while it is factored, or a strip in the order of elimination
};

}  // namespace rankwise::sparse
