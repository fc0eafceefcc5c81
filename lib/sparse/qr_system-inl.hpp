// The arithmetic of one least-squares system on a `QrPlan`: scaling, Householder QR with the right-hand sides
// carried along, and back substitution. It never branches on a value, so a number may be a vector with a
// system in each lane, or a double in each thread of a GPU.
//
// It is included after qr_view.hpp and qr_scalars-inl.hpp, in a namespace that has the type `Real`, its sqrt,
// fabs, fmax, plus_product, minus_product and if_above (see dense/line-inl.hpp), and the function qualifier
// RANKWISE_INLINE.

/// An `Array` acts as a pointer to `Scalar`, which is `Real` or `Complex`.
template <class Scalar, class Array = Scalar*>
class QrSystem {
 public:
  RANKWISE_INLINE QrSystem(const QrView& plan, const QrArrays<Array>& arrays) : plan_(plan), at_(arrays) {}

  /// Finds the units of a square system's unknowns, which one pass over rows and columns cannot (Sinkhorn and
  /// Knopp, "Concerning nonnegative matrices and doubly stochastic matrices", 1967). It converges slowly.
  RANKWISE_INLINE void balance(int sweeps) {
    const Array sums = at_.solutions;
    for (std::int64_t j = 0; j < plan_.columns; ++j) at_.column_scales[j] = Scalar(Real(1));
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (std::int64_t j = 0; j < plan_.columns; ++j) sums[j] = zero();
      for (std::int64_t row = 0; row < plan_.rows; ++row) {
        Real sum(0);
        for (std::int64_t k = plan_.starts[row]; k < plan_.starts[row + 1]; ++k) sum = sum + scaled_size(k);
        const Real factor = scale_for(sum);
        for (std::int64_t k = plan_.starts[row]; k < plan_.starts[row + 1]; ++k)
          sums[plan_.indices[k]] = sums[plan_.indices[k]] + Scalar(scaled_size(k) * factor);
      }
      for (std::int64_t j = 0; j < plan_.columns; ++j)
        at_.column_scales[j] = at_.column_scales[j] * scale_for(real_part(sums[j]));
    }
    if (sweeps > 0) scale_columns(at_.column_scales);
  }

  /// Brings the largest entry of each column to 1, and first that of each row, unless that would change a
  /// least-squares problem. The scales are stored as scalars.
  RANKWISE_INLINE void scale(int sweeps) {
    balance(sweeps);
    const Array factors = at_.solutions;
    for (std::int64_t j = 0; j < plan_.columns; ++j) factors[j] = zero();
    for (std::int64_t row = 0; row < plan_.rows; ++row) {
      if (plan_.rows == plan_.columns) scale_row(row);
      for (std::int64_t k = plan_.starts[row]; k < plan_.starts[row + 1]; ++k) {
        Scalar& largest = factors[plan_.indices[k]];
        largest = Scalar(fmax(real_part(largest), largest_part(at_.values[k])));
      }
    }
    for (std::int64_t j = 0; j < plan_.columns; ++j) {
      factors[j] = Scalar(scale_for(real_part(factors[j])));
      at_.column_scales[j] = at_.column_scales[j] * real_part(factors[j]);
    }
    scale_columns(factors);
  }

  /// After `scale`. Returns an estimate of the square of the norm of R's inverse, which may be infinite or
  /// NaN.
  RANKWISE_INLINE Real solve() {
    Real estimate(0);
    for (std::int64_t index = 0, tree = 0; index < plan_.front_count; ++index) {
      const Front& front = plan_.fronts[index];
      assemble(front);
      factor(front);
      store(front);
      if (front.pivots < front.columns) continue;
      for (std::int64_t k = index; k >= tree; --k) estimate = estimate + substitute(plan_.fronts[k]);
      tree = index + 1;
    }
    for (std::int64_t first = 0; first < plan_.sides * plan_.columns; first += plan_.columns) {
      for (std::int64_t j = 0; j < plan_.columns; ++j)
        at_.solutions[first + plan_.order[j]] =
            at_.unknowns[first + j] * real_part(at_.column_scales[plan_.order[j]]);
    }
    return estimate;
  }

 private:
  /// So many columns stay in the first cache while the reflectors before them go by.
  static constexpr int group = sizeof(Scalar) > sizeof(Real) ? 2 : 4;

  static RANKWISE_INLINE Scalar zero() { return Scalar(Real(0)); }
  static RANKWISE_INLINE Real scale_for(Real largest) {
    return if_above(largest, 0x1p-1022, Real(1) / largest, Real(0));
  }

  RANKWISE_INLINE const FrontColumn* columns_of(const Front& front) const {
    return plan_.front_columns + front.first_column;
  }
  RANKWISE_INLINE Array column(const Front& front, std::int64_t j) const {
    return at_.front + j * front.rows;
  }

  /// The rows of the trapezoid in a column or a right-hand side.
  RANKWISE_INLINE Index height(const Front& front, Index j) const {
    return columns_of(front)[j < front.columns ? j : front.columns - 1].height;
  }

  RANKWISE_INLINE Real scaled_size(std::int64_t k) const {
    return largest_part(at_.values[k]) * real_part(at_.column_scales[plan_.indices[k]]);
  }

  RANKWISE_INLINE void scale_columns(Array factors) {
    for (std::int64_t k = 0; k < plan_.starts[plan_.rows]; ++k)
      at_.values[k] = at_.values[k] * real_part(factors[plan_.indices[k]]);
  }

  RANKWISE_INLINE void scale_row(std::int64_t row) {
    Real largest(0);
    for (std::int64_t k = plan_.starts[row]; k < plan_.starts[row + 1]; ++k)
      largest = fmax(largest, largest_part(at_.values[k]));
    const Real factor = scale_for(largest);
    for (std::int64_t k = plan_.starts[row]; k < plan_.starts[row + 1]; ++k)
      at_.values[k] = at_.values[k] * factor;
    for (std::int64_t k = row; k < plan_.sides * plan_.rows; k += plan_.rows)
      at_.sides[k] = at_.sides[k] * factor;
  }

  RANKWISE_INLINE void assemble(const Front& front) {
    for (Index j = 0; j < front.columns + plan_.sides; ++j) {
      const Index stair = j < front.columns ? columns_of(front)[j].stair : front.rows;
      for (Index i = 0; i < stair; ++i) column(front, j)[i] = zero();
    }
    for (std::int64_t k = front.entries.begin; k < front.entries.end; ++k) {
      const Placement entry = plan_.entries[k];
      column(front, entry.column)[entry.row] = at_.values[entry.source];
    }
    for (std::int64_t k = front.own_rows.begin; k < front.own_rows.end; ++k) {
      const Placement own = plan_.own_rows[k];
      for (int side = 0; side < plan_.sides; ++side)
        column(front, own.column + side)[own.row] = at_.sides[side * plan_.rows + own.source];
    }
    for (Index child = front.last_child; child >= 0; child = plan_.fronts[child].elder_sibling)
      take_leftovers(plan_.fronts[child], front);
  }

  RANKWISE_INLINE void take_leftovers(const Front& child, const Front& front) {
    const Index* rows = plan_.rows_in_parent + child.first_leftover;
    Array from = at_.stack + child.on_stack;
    for (Index j = child.pivots; j < child.columns + plan_.sides; ++j) {
      const Array to = column(
          front, j < child.columns ? columns_of(child)[j].in_parent : front.columns + j - child.columns);
      const Index count = height(child, j) - child.pivots;
      for (Index i = 0; i < count; ++i) to[rows[i]] = from[i];
      from = from + count;
    }
  }

  /// The rows of column j's reflector, which has none if there is nothing to annihilate.
  RANKWISE_INLINE Range reach(const Front& front, Index j) const {
    const FrontColumn own = columns_of(front)[j];
    return own.stair > own.height ? Range{own.height - 1, own.stair} : Range{};
  }

  /// Leaves the vector v of I - scale v v^H in the column.
  RANKWISE_INLINE void make_reflector(const Front& front, Index j) {
    const Range rows = reach(front, j);
    if (rows.begin == rows.end) return;
    const Array x = column(front, j);
    Real square(0);
    for (std::int64_t i = rows.begin; i < rows.end; ++i) square = plus_square(square, x[i]);
    const Scalar head = x[rows.begin];
    const Scalar step = with_unit_length(head) * sqrt(square);
    const Real half_length = square + real_part(plus_conjugate_product(zero(), step, head));
    x[rows.begin] = head + step;
    at_.reflectors[2 * j] = step * Real(-1);
    at_.reflectors[2 * j + 1] = Scalar(if_above(square, least_square, Real(1) / half_length, Real(0)));
  }

  /// Applies the reflectors of the columns from `first` up to `last` to `Count` columns from `target` on.
  template <int Count>
  RANKWISE_INLINE void reflect(const Front& front, Index first, Index last, Index target) {
    Array targets[Count];
    for (int c = 0; c < Count; ++c) targets[c] = column(front, target + c);
    for (Index j = first; j < last && j < front.columns; ++j) {
      const Range rows = reach(front, j);
      if (rows.begin == rows.end) continue;
      const Array v = column(front, j);
      Scalar sums[Count];
      for (int c = 0; c < Count; ++c) sums[c] = zero();
      for (std::int64_t i = rows.begin; i < rows.end; ++i) {
        for (int c = 0; c < Count; ++c) sums[c] = plus_conjugate_product(sums[c], v[i], targets[c][i]);
      }
      for (int c = 0; c < Count; ++c) sums[c] = sums[c] * real_part(at_.reflectors[2 * j + 1]);
      for (std::int64_t i = rows.begin; i < rows.end; ++i) {
        const Scalar part = v[i];
        for (int c = 0; c < Count; ++c) targets[c][i] = minus_product(targets[c][i], part, sums[c]);
      }
    }
  }

  /// Left-looking, a group of columns at a time. The first group is the short one, as no reflector comes
  /// before it.
  RANKWISE_INLINE void factor(const Front& front) {
    const Index width = front.columns + plan_.sides;
    for (Index first = 0, last = (width - 1) % group + 1; first < width; first = last, last += group) {
      if (first > 0) reflect<group>(front, 0, first, first);
      for (Index j = first; j < last; ++j) {
        reflect<1>(front, first, j, j);
        if (j < front.columns) make_reflector(front, j);
      }
    }
  }

  /// Sends the leading rows to R and to the unknowns, and the others to the stack.
  RANKWISE_INLINE void store(const Front& front) {
    Array r = at_.r + front.in_r;
    Array stack = at_.stack + front.on_stack;
    const Array unknowns = at_.unknowns + columns_of(front)[0].column;
    for (Index j = 0; j < front.columns + plan_.sides; ++j) {
      const Array from = column(front, j);
      const Index rows = height(front, j);
      if (j < front.columns && reach(front, j).end > 0) from[rows - 1] = at_.reflectors[2 * j];
      const Index leading = rows < front.pivots ? rows : front.pivots;
      const Array to = j < front.columns ? r : unknowns + (j - front.columns) * plan_.columns;
      for (Index i = 0; i < leading; ++i) to[i] = from[i];
      for (Index i = leading; i < rows; ++i) stack[i - leading] = from[i];
      r = r + leading;
      stack = stack + (rows - leading);
    }
  }

  /// Solves the front's rows of R. One more right-hand side has entries of length 1 that are chosen to make
  /// the solution grow (Cline, Moler, Stewart and Wilkinson, "An estimate for the condition number of a
  /// matrix", 1979). Returns the sum of that solution's squares.
  RANKWISE_INLINE Real substitute(const Front& front) {
    const FrontColumn* columns = columns_of(front);
    const std::int64_t pivots = front.pivots;
    Real squares(0);
    for (int side = 0; side <= plan_.sides; ++side) {
      const bool is_probe = side == plan_.sides;
      const Array all = at_.unknowns + side * plan_.columns;
      const Array own = all + columns[0].column;
      for (std::int64_t i = 0; is_probe && i < pivots; ++i) own[i] = zero();
      const Array r = at_.r + front.in_r;
      for (std::int64_t i = 0; i < pivots; ++i) {
        Scalar sum = own[i];
        for (std::int64_t j = pivots, k = pivots * (pivots + 1) / 2 + i; j < front.columns; ++j, k += pivots)
          sum = minus_product(sum, r[k], all[columns[j].column]);
        own[i] = sum;
      }
      for (std::int64_t j = pivots - 1; j >= 0; --j) {
        const Array above = r + j * (j + 1) / 2;
        const Scalar x = own[j] = (is_probe ? own[j] + with_unit_length(own[j]) : own[j]) / above[j];
        for (std::int64_t i = 0; i < j; ++i) own[i] = minus_product(own[i], above[i], x);
        if (is_probe) squares = plus_square(squares, x);
      }
    }
    return squares;
  }

  QrView plan_;
  QrArrays<Array> at_;
};
