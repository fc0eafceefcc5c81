// The arithmetic of `Ldl`. `lines` have eight numbers to a row.
#pragma once

#include "sparse/ldl.hpp"

namespace rankwise::sparse {

/// Subtracts the share of `source` from a later panel, whose row r is line `places[r]`. It starts at the
/// source's row `first`, the first among the target's columns, and returns its first beyond them.
Index update_panel(const Ldl::Panel& source, Index first, const Ldl::Panel& target, const Index* places,
                   double* lines);

/// Factors a panel from its `lines`. Returns its growth, about the greatest L(r, c)^2 |D(c)|
/// `row_weights[r]`.
double factor_panel(const Ldl::Panel& panel, const double* row_weights, const double* lines);

void solve_panels(std::span<const Ldl::Panel> panels, double* lines);

}  // namespace rankwise::sparse
