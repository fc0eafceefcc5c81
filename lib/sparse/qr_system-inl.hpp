// The arithmetic of one least-squares system on a `QrPlan`: scaling, Householder QR with the right-hand sides
// carried along, and back substitution. It never branches on a value, so a number may be a vector with a
// system in each lane, or a double in each thread of a GPU.
//
// It is included after qr_view.hpp and qr_scalars-inl.hpp, in a namespace that has the type `Real`, its sqrt,
// fabs, fmax, plus_product, minus_product and if_above (see dense/line-inl.hpp), and the function qualifier
// RANKWISE_INLINE.

/// The workers that share a system. On a processor there is one.
struct Alone {
  static constexpr bool is_alone = true;
  static constexpr int rows_at_once = 1;  ///< are read before any is written, which hides slow memory

  static RANKWISE_INLINE int rank() { return 0; }
  static RANKWISE_INLINE int size() { return 1; }
  static RANKWISE_INLINE void wait_for_all() {}

  template <class Array>
  static RANKWISE_INLINE Array column(Array front, std::int64_t rows, std::int64_t /*columns*/,
                                      std::int64_t j) {
    return front + j * rows;
  }
};

/// An `Array` acts as a pointer to `Scalar`, which is `Real` or `Complex`. All of a `Team` make each call.
template <class Scalar, class Array = Scalar*, class Team = Alone>
class QrSystem {
 public:
  RANKWISE_INLINE QrSystem(const QrView& plan, const QrArrays<Array>& arrays) : plan_(plan), at_(arrays) {}

  /// Brings the largest entry of each column to 1, and first that of each row, unless that would change a
  /// least-squares problem. The scales are stored as scalars.
  RANKWISE_INLINE void scale(int sweeps) {
    for (std::int64_t j = Team::rank(); j < plan_.columns; j += Team::size())
      at_.column_scales[j] = Scalar(Real(1));
    Team::wait_for_all();
    for (int sweep = 0; sweep < sweeps; ++sweep) balance();
    if (sweeps > 0) scale_columns(at_.column_scales);
    for (std::int64_t row = Team::rank(); plan_.rows == plan_.columns && row < plan_.rows;
         row += Team::size())
      scale_row(row);
    Team::wait_for_all();
    const Array factors = at_.solutions;
    for (std::int64_t j = Team::rank(); j < plan_.columns; j += Team::size()) {
      Real largest(0);
      for (std::int64_t k = plan_.column_starts[j]; k < plan_.column_starts[j + 1]; ++k)
        largest = fmax(largest, largest_part(at_.values[plan_.column_entries[k]]));
      factors[j] = Scalar(scale_for(largest));
      at_.column_scales[j] = at_.column_scales[j] * real_part(factors[j]);
    }
    Team::wait_for_all();
    scale_columns(factors);
  }

  /// After `scale`, and after the front's children.
  RANKWISE_INLINE void eliminate(const Front& front) {
    assemble(front);
    if constexpr (Team::is_alone) {
      factor_by_groups(front);
    } else {
      factor_by_columns(front);
    }
    store(front);
  }

  /// Solves the front's rows of R, after those of its parent. One more right-hand side has entries of length
  /// 1 that are chosen to make the solution grow (Cline, Moler, Stewart and Wilkinson, "An estimate for the
  /// condition number of a matrix", 1979).
  RANKWISE_INLINE void substitute(const Front& front) {
    const FrontColumn* columns = columns_of(front);
    const std::int64_t pivots = front.pivots;
    const Array r = at_.r + front.in_r;
    for (int side = 0; side <= plan_.sides; ++side) {
      const bool is_probe = side == plan_.sides;
      const Array all = at_.unknowns + side * plan_.columns;
      const Array own = all + columns[0].column;
      for (std::int64_t i = Team::rank(); i < pivots; i += Team::size()) {
        Scalar sum = is_probe ? zero() : own[i];
        for (std::int64_t j = pivots, k = pivots * (pivots + 1) / 2 + i; j < front.columns; ++j, k += pivots)
          sum = minus_product(sum, r[k], all[columns[j].column]);
        own[i] = sum;
      }
      Team::wait_for_all();
      for (std::int64_t j = pivots - 1; j >= 0; --j) {
        const Array above = r + j * (j + 1) / 2;
        const Scalar x = (is_probe ? own[j] + with_unit_length(own[j]) : own[j]) / above[j];
        for (std::int64_t i = Team::rank(); i < j; i += Team::size())
          own[i] = minus_product(own[i], above[i], x);
        Team::wait_for_all();
        if (Team::rank() == 0) own[j] = x;
      }
    }
  }

  /// Writes the solutions, after all fronts. The first worker gets an estimate of the square of the norm of
  /// R's inverse, which may be infinite or NaN.
  RANKWISE_INLINE Real finish() {
    const std::int64_t probe = plan_.sides * plan_.columns;
    for (std::int64_t first = 0; first < probe; first += plan_.columns) {
      for (std::int64_t j = Team::rank(); j < plan_.columns; j += Team::size())
        at_.solutions[first + plan_.order[j]] =
            at_.unknowns[first + j] * real_part(at_.column_scales[plan_.order[j]]);
    }
    Real estimate(0);
    for (std::int64_t j = 0; Team::rank() == 0 && j < plan_.columns; ++j)
      estimate = plus_square(estimate, at_.unknowns[probe + j]);
    return estimate;
  }

  /// All that follows `scale`, for a worker alone, one tree of fronts after another.
  RANKWISE_INLINE Real solve() {
    for (std::int64_t index = 0, tree = 0; index < plan_.front_count; ++index) {
      const Front& front = plan_.fronts[index];
      eliminate(front);
      if (front.pivots < front.columns) continue;
      for (std::int64_t k = index; k >= tree; --k) substitute(plan_.fronts[k]);
      tree = index + 1;
    }
    return finish();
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
    return Team::column(at_.front, front.rows, front.columns + plan_.sides, j);
  }

  /// The rows of the trapezoid in a column or a right-hand side.
  RANKWISE_INLINE Index height(const Front& front, Index j) const {
    return columns_of(front)[j < front.columns ? j : front.columns - 1].height;
  }

  RANKWISE_INLINE Real scaled_size(std::int64_t k) const {
    return largest_part(at_.values[k]) * real_part(at_.column_scales[plan_.indices[k]]);
  }

  /// One sweep towards the units of a square system's unknowns, which one pass over rows and columns cannot
  /// find (Sinkhorn and Knopp, "Concerning nonnegative matrices and doubly stochastic matrices", 1967).
  RANKWISE_INLINE void balance() {
    const Array row_scales = at_.solutions;
    for (std::int64_t row = Team::rank(); row < plan_.rows; row += Team::size()) {
      Real sum(0);
      for (std::int64_t k = plan_.starts[row]; k < plan_.starts[row + 1]; ++k) sum = sum + scaled_size(k);
      row_scales[row] = Scalar(scale_for(sum));
    }
    Team::wait_for_all();
    for (std::int64_t j = Team::rank(); j < plan_.columns; j += Team::size()) {
      Real sum(0);
      for (std::int64_t k = plan_.column_starts[j]; k < plan_.column_starts[j + 1]; ++k) {
        const Index entry = plan_.column_entries[k];
        sum = plus_product(sum, scaled_size(entry), real_part(row_scales[plan_.entry_rows[entry]]));
      }
      at_.column_scales[j] = at_.column_scales[j] * scale_for(sum);
    }
    Team::wait_for_all();
  }

  RANKWISE_INLINE void scale_columns(Array factors) {
    for (std::int64_t k = Team::rank(), end = plan_.starts[plan_.rows]; k < end; k += Team::size())
      at_.values[k] = at_.values[k] * real_part(factors[plan_.indices[k]]);
    Team::wait_for_all();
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
    for (Index j = Team::rank(); j < front.columns + plan_.sides; j += Team::size()) {
      const Index stair = j < front.columns ? columns_of(front)[j].stair : front.rows;
      for (Index i = 0; i < stair; ++i) column(front, j)[i] = zero();
    }
    Team::wait_for_all();
    for (std::int64_t k = front.entries.begin + Team::rank(); k < front.entries.end; k += Team::size()) {
      const Placement entry = plan_.entries[k];
      column(front, entry.column)[entry.row] = at_.values[entry.source];
    }
    for (std::int64_t k = front.own_rows.begin + Team::rank(); k < front.own_rows.end; k += Team::size()) {
      const Placement own = plan_.own_rows[k];
      for (int side = 0; side < plan_.sides; ++side)
        column(front, own.column + side)[own.row] = at_.sides[side * plan_.rows + own.source];
    }
    for (Index child = front.last_child; child >= 0; child = plan_.fronts[child].elder_sibling)
      take_leftovers(plan_.fronts[child], front);
    Team::wait_for_all();
  }

  RANKWISE_INLINE void take_leftovers(const Front& child, const Front& front) {
    const Index* rows = plan_.rows_in_parent + child.first_leftover;
    Array from = at_.stack + child.on_stack;
    for (Index j = child.pivots; j < child.columns + plan_.sides; ++j) {
      const Array to = column(
          front, j < child.columns ? columns_of(child)[j].in_parent : front.columns + j - child.columns);
      const Index count = height(child, j) - child.pivots;
      for (Index i = Team::rank(); i < count; i += Team::size()) to[rows[i]] = from[i];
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
      std::int64_t i = rows.begin;
      for (; i + Team::rows_at_once <= rows.end; i += Team::rows_at_once)
        subtract<Team::rows_at_once>(v, sums, targets, i);
      for (; i < rows.end; ++i) subtract<1>(v, sums, targets, i);
    }
  }

  template <int Rows, int Count>
  static RANKWISE_INLINE void subtract(Array v, const Scalar (&weights)[Count], const Array (&targets)[Count],
                                       std::int64_t first) {
    Scalar results[Rows][Count];
    for (int i = 0; i < Rows; ++i) {
      for (int c = 0; c < Count; ++c)
        results[i][c] = minus_product(targets[c][first + i], v[first + i], weights[c]);
    }
    for (int i = 0; i < Rows; ++i) {
      for (int c = 0; c < Count; ++c) targets[c][first + i] = results[i][c];
    }
  }

  /// Left-looking, a group of columns at a time. The first group is the short one, as no reflector comes
  /// before it.
  RANKWISE_INLINE void factor_by_groups(const Front& front) {
    const Index width = front.columns + plan_.sides;
    for (Index first = 0, last = (width - 1) % group + 1; first < width; first = last, last += group) {
      if (first > 0) reflect<group>(front, 0, first, first);
      for (Index j = first; j < last; ++j) {
        reflect<1>(front, first, j, j);
        if (j < front.columns) make_reflector(front, j);
      }
    }
  }

  /// Right-looking, so that the workers have a column each. The same numbers come out.
  RANKWISE_INLINE void factor_by_columns(const Front& front) {
    for (Index j = 0; j < front.columns; ++j) {
      if (reach(front, j).empty()) continue;
      if (Team::rank() == 0) make_reflector(front, j);
      Team::wait_for_all();
      for (Index target = j + 1 + Team::rank(); target < front.columns + plan_.sides; target += Team::size())
        reflect<1>(front, j, j + 1, target);
      Team::wait_for_all();
    }
  }

  /// Sends the leading rows to R and to the unknowns, and the others to the stack.
  RANKWISE_INLINE void store(const Front& front) {
    for (Index j = Team::rank(); j < front.columns; j += Team::size()) {
      if (reach(front, j).end > 0) column(front, j)[height(front, j) - 1] = at_.reflectors[2 * j];
    }
    Team::wait_for_all();
    Array r = at_.r + front.in_r;
    Array stack = at_.stack + front.on_stack;
    const Array unknowns = at_.unknowns + columns_of(front)[0].column;
    for (Index j = 0; j < front.columns + plan_.sides; ++j) {
      const Array from = column(front, j);
      const Index rows = height(front, j);
      const Index leading = rows < front.pivots ? rows : front.pivots;
      const Array to = j < front.columns ? r : unknowns + (j - front.columns) * plan_.columns;
      for (Index i = Team::rank(); i < leading; i += Team::size()) to[i] = from[i];
      for (Index i = leading + Team::rank(); i < rows; i += Team::size()) stack[i - leading] = from[i];
      r = r + leading;
      stack = stack + (rows - leading);
    }
  }

  QrView plan_;
  QrArrays<Array> at_;
};
