#include "scan/kernel.hpp"

#include <algorithm>
#include <cmath>

#include "rankwise/operators.hpp"

namespace rankwise::scan {
namespace {

using Integer = std::int64_t;
using Bits = std::uint64_t;

/// An operator on uint64, applied to the bits of int64.
template <Operator Op>
struct OnBits {
  using Value = Integer;

  Value identity() const { return static_cast<Value>(op.identity()); }
  Value operator()(Value a, Value b) const {
    return static_cast<Value>(op(static_cast<Bits>(a), static_cast<Bits>(b)));
  }

  Op op{};
};

using WrappingSum = OnBits<Sum<Bits>>;
using WrappingProduct = OnBits<Product<Bits>>;

bool fits(__int128_t value) { return value == static_cast<Integer>(value); }

// Whether the true result of a step is beyond int64. Only the wrapping operators can say yes.

template <class Op, class A, class B>
bool overflows(const Op& /*op*/, const A& /*earlier*/, const B& /*later*/) {
  return false;
}

bool overflows(const WrappingSum& /*op*/, Integer a, Integer b) { return __builtin_add_overflow(a, b, &a); }

bool overflows(const WrappingProduct& /*op*/, Integer a, Integer b) {
  return __builtin_mul_overflow(a, b, &a);
}

bool overflows(const Affine<Integer, WrappingSum, WrappingProduct>& /*op*/, Integer y,
               AffineMap<Integer> map) {
  return !fits(__int128_t{map.scale} * y + map.shift);
}

bool overflows(const MatrixProduct<Integer, WrappingSum, WrappingProduct>& op, std::span<Integer> left,
               std::span<Integer> right) {
  for (std::size_t i = 0; i < op.order; ++i) {
    for (std::size_t j = 0; j < op.order; ++j) {
      __int128_t entry = 0;
      for (std::size_t k = 0; k < op.order; ++k) {
        const __int128_t term = __int128_t{left[i * op.order + k]} * right[k * op.order + j];
        if (__builtin_add_overflow(entry, term, &entry)) return true;
      }
      if (!fits(entry)) return true;
    }
  }
  return false;
}

template <Operator Op, class T = ValueOf<Op>>
class ColumnKernel final : public Kernel<T> {
 public:
  explicit ColumnKernel(Op op) : op_(op) {}

  LaneValue<T> identity() const override { return {op_.identity()}; }

  void fold(LaneValue<T>& value, LaneColumns<T> columns, Range rows) const override {
    value[0] = op_(value[0], rankwise::fold(std::span(columns[0] + rows.begin, rows.size()), op_));
  }

  std::int64_t scan(LaneValue<T>& value, LaneColumns<T> columns, Range rows) const override {
    const Op op = op_;
    T* const cells = columns[0];
    T running = value[0];
    std::int64_t row = rows.begin;
#pragma GCC unroll 4
    for (; row < rows.end; ++row) {
      if (overflows(op, running, cells[row])) break;
      cells[row] = running = op(running, cells[row]);
    }
    value[0] = running;
    return row;
  }

 private:
  Op op_;
};

template <class T, Operator Op>
class AffineKernel final : public Kernel<T> {
 public:
  explicit AffineKernel(Op op) : op_(op) {}

  LaneValue<T> identity() const override { return {op_.identity().scale, op_.identity().shift}; }

  void fold(LaneValue<T>& value, LaneColumns<T> columns, Range rows) const override {
    AffineMap<T> total{value[0], value[1]};
    for (std::int64_t row = rows.begin; row < rows.end; ++row)
      total = op_(total, {columns[0][row], columns[1][row]});
    value = {total.scale, total.shift};
  }

  /// A running value is applied to y = 0, so only its shift matters.
  std::int64_t scan(LaneValue<T>& value, LaneColumns<T> columns, Range rows) const override {
    T y = value[1];
    std::int64_t row = rows.begin;
    for (; row < rows.end; ++row) {
      const AffineMap<T> map{columns[0][row], columns[1][row]};
      if (overflows(op_, y, map)) break;
      columns[1][row] = y = op_.apply(map, y);
    }
    value[1] = y;
    return row;
  }

 private:
  Op op_;
};

template <class T, Operator Op>
class MatrixKernel final : public Kernel<T> {
 public:
  explicit MatrixKernel(Op op) : op_(op) {}

  LaneValue<T> identity() const override { return op_.identity(); }

  void fold(LaneValue<T>& value, LaneColumns<T> columns, Range rows) const override {
    multiply_rows<false>(value, columns, rows);
  }

  std::int64_t scan(LaneValue<T>& value, LaneColumns<T> columns, Range rows) const override {
    return multiply_rows<true>(value, columns, rows);
  }

 private:
  /// The common orders get loops of fixed length, with the matrices in registers.
  template <bool Store>
  std::int64_t multiply_rows(LaneValue<T>& value, LaneColumns<T> columns, Range rows) const {
    switch (op_.order) {
      case 2: return multiply_in<Store>(std::array<T, 4>{}, value, columns, rows);
      case 3: return multiply_in<Store>(std::array<T, 9>{}, value, columns, rows);
      default: return multiply_in<Store>(value, value, columns, rows);
    }
  }

  template <bool Store, class Matrix>
  [[gnu::flatten]] std::int64_t multiply_in(Matrix running, LaneValue<T>& value, LaneColumns<T> columns,
                                            Range rows) const {
    Op op = op_;
    op.order = running.size() == 4 ? 2 : running.size() == 9 ? 3 : op.order;
    std::copy_n(value.begin(), running.size(), running.begin());
    Matrix factor = running;
    Matrix product = running;
    std::int64_t row = rows.begin;
    for (; row < rows.end; ++row) {
      for (std::size_t entry = 0; entry < factor.size(); ++entry) factor[entry] = columns[entry][row];
      if (Store && overflows(op, std::span<T>(running), std::span<T>(factor))) break;
      op.multiply_into(product, running, factor);
      running = product;
      for (std::size_t entry = 0; Store && entry < factor.size(); ++entry)
        columns[entry][row] = running[entry];
    }
    std::ranges::copy(running, value.begin());
    return row;
  }

  Op op_;
};

template <Operator Op>
std::unique_ptr<Kernel<ValueOf<Op>>> column_kernel(Op op) {
  return std::make_unique<ColumnKernel<Op>>(op);
}

template <Operator Add, Operator Multiply, class T = ValueOf<Add>>
std::unique_ptr<Kernel<T>> kernel_over(Add add, Multiply multiply, Operation operation, std::size_t columns) {
  using Map = Affine<T, Add, Multiply>;
  using Matrix = MatrixProduct<T, Add, Multiply>;
  switch (operation) {
    case Operation::sum: return column_kernel(add);
    case Operation::prod: return column_kernel(multiply);
    case Operation::min: return column_kernel(Min<T>{});
    case Operation::max: return column_kernel(Max<T>{});
    case Operation::affine: return std::make_unique<AffineKernel<T, Map>>(Map{add, multiply});
    case Operation::matmul:
      return std::make_unique<MatrixKernel<T, Matrix>>(Matrix{matrix_order(columns), add, multiply});
    default: return nullptr;
  }
}

}  // namespace

std::unique_ptr<Kernel<Integer>> make_integer_kernel(const Settings& settings, std::size_t columns) {
  if (settings.operation == Operation::bit_and) return column_kernel(BitAnd<Integer>{});
  if (settings.operation == Operation::bit_or) return column_kernel(BitOr<Integer>{});
  if (settings.operation == Operation::bit_xor) return column_kernel(BitXor<Integer>{});
  if (!settings.modulus) return kernel_over(WrappingSum{}, WrappingProduct{}, settings.operation, columns);
  return kernel_over(OnBits<ModularSum>{ModularSum(*settings.modulus)},
                     OnBits<ModularProduct>{ModularProduct(*settings.modulus)}, settings.operation, columns);
}

std::unique_ptr<Kernel<double>> make_real_kernel(const Settings& settings, std::size_t columns) {
  return kernel_over(Sum<double>{}, Product<double>{}, settings.operation, columns);
}

std::size_t matrix_order(std::size_t columns) {
  return static_cast<std::size_t>(std::sqrt(static_cast<double>(columns)));
}

}  // namespace rankwise::scan
