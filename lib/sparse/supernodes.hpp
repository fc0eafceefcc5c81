// The symbolic analysis that LDL' and QR share, by CHOLMOD (Chen, Davis, Hager and Rajamanickam, "Algorithm
// 887", 2008): an order of the columns that keeps the factor sparse, and its runs of columns with one
// pattern.
#pragma once

#include "sparse/pattern.hpp"

namespace rankwise::sparse {

enum class Factor {
  ldl,  ///< of a symmetric matrix
  qr,   ///< whose R has the pattern of L' for A'A
};

struct Supernodes {
  std::vector<Index> order;  ///< the matrix's columns as they are eliminated, which numbers all that follows
  std::vector<Index> first_columns;  ///< of each supernode, children before parents, and then the end
  Pattern rows;                      ///< of each supernode in L, ascending, and so its own columns first
  double entries = 0;                ///< of L
  double flops = 0;                  ///< of a Cholesky factorisation

  std::int64_t count() const { return rows.rows(); }
  Index width(std::int64_t supernode) const {
    return first_columns[supernode + 1] - first_columns[supernode];
  }
};

/// Orders by minimum degree (AMD or COLAMD). If that leaves more than `dissect_above` flops for each entry of
/// the matrix, nested dissection (METIS) is worth its cost, and the better order is kept.
Supernodes find_supernodes(const Pattern& pattern, Factor factor, double dissect_above);

}  // namespace rankwise::sparse
