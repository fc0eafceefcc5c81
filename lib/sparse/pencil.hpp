// A pair of symmetric matrices A and B on one pattern, split by rows over the ranks. A complex Hermitian pair
// is held as the real one of twice the order that acts on the vectors of dense/vectors.hpp.
#pragma once

#include "dense/vectors.hpp"
#include "sparse/halo.hpp"

namespace rankwise::sparse {

/// Some rows of both matrices.
struct PencilRows {
  Pattern pattern;
  std::vector<double> a{};
  std::vector<double> b{};  ///< empty if B is the identity

  /// Appends an entry of `other` under a new column.
  void copy_entry(const PencilRows& other, std::int64_t at, std::int64_t column) {
    pattern.indices.push_back(static_cast<Index>(column));
    a.push_back(other.a[at]);
    if (!other.b.empty()) b.push_back(other.b[at]);
  }

  double mass(std::int64_t at, bool on_diagonal) const { return !b.empty() ? b[at] : on_diagonal ? 1 : 0; }

  /// An entry of A - shift B, in a `row` that is numbered as the columns are.
  double shifted(std::int64_t row, std::int64_t at, double shift) const {
    return a[at] - shift * mass(at, pattern.indices[at] == row);
  }

  auto fields() { return std::tie(pattern, a, b); }
};

/// Members are collective unless const.
class Pencil {
 public:
  /// This rank's `rows`, with the whole matrix's column numbers. Each has ascending columns and an entry on
  /// the diagonal.
  Pencil(const Communicator& comm, PencilRows rows, bool is_complex);

  const Communicator& comm() const { return space_.comm(); }
  dense::VectorSpace& space() { return space_; }

  /// Rows are counted as they are stored, so twice for a complex pair.
  std::int64_t order() const { return order_; }
  std::int64_t entries() const { return entries_; }
  Range rows() const { return rows_; }
  bool is_complex() const { return space_.dimension() < order_; }
  bool has_mass() const { return has_mass_; }

  /// The entries in this rank's own columns, which are numbered from its first.
  const PencilRows& inner() const { return inner_; }

  /// The others, on the `border` rows that have any. Columns are places in the halo.
  const PencilRows& outer() const { return outer_; }
  const std::vector<Index>& border() const { return border_; }
  Halo& halo() { return halo_; }

  /// Calls `visit(row, column, a, b)` on this rank's entries. Its rows count from 0, and so do the columns,
  /// which are negative for earlier ranks.
  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (std::int64_t row = 0, next = 0; row < rows_.size(); ++row) {
      for (std::int64_t at = inner_.pattern.starts[row]; at < inner_.pattern.starts[row + 1]; ++at) {
        const std::int64_t column = inner_.pattern.indices[at];
        visit(row, column, inner_.a[at], inner_.mass(at, column == row));
      }
      if (next == std::ssize(border_) || border_[next] != row) continue;
      for (std::int64_t at = outer_.pattern.starts[next]; at < outer_.pattern.starts[next + 1]; ++at)
        visit(row, halo_.wanted()[outer_.pattern.indices[at]] - rows_.begin, outer_.a[at],
              outer_.mass(at, false));
      ++next;
    }
  }

  dense::Vectors times_a(dense::VectorsView vectors) { return times(&PencilRows::a, vectors); }
  dense::Vectors times_b(dense::VectorsView vectors) {
    return has_mass_ ? times(&PencilRows::b, vectors) : space_.copy(vectors);
  }

  /// All rows, on rank 0.
  PencilRows gather_rows();

 private:
  std::vector<Index> split();
  dense::Vectors times(std::vector<double> PencilRows::* matrix, dense::VectorsView vectors);

  std::int64_t order_ = 0;
  std::int64_t entries_;
  Range rows_;
  bool has_mass_;
  PencilRows inner_;
  PencilRows outer_;
  std::vector<Index> border_;
  Halo halo_;
  dense::VectorSpace space_;
};

}  // namespace rankwise::sparse
