// Operators for scans and reductions. Each is a monoid: an identity and an associative combine whose first
// argument is the earlier value (Blelloch, "Prefix sums and their applications", 1990).
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ranges>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace rankwise {

template <class Op>
using ValueOf = typename Op::Value;

template <class Op>
concept Operator = requires(const Op op, const ValueOf<Op> value) {
  { op.identity() } -> std::same_as<ValueOf<Op>>;
  { op(value, value) } -> std::same_as<ValueOf<Op>>;
};

/// Operands keep their order unless the operator declares `static constexpr bool commutative = true`.
template <class Op>
concept Commutative = Operator<Op> && Op::commutative;

/// Whether all values have one size in bytes, as MPI's own scan requires. An operator on vectors of a
/// constant length declares `static constexpr bool fixed_size = true`.
template <class Op>
concept FixedSize = Operator<Op> && (std::is_trivially_copyable_v<ValueOf<Op>> || Op::fixed_size);

/// Combines `values` from left to right, on this rank alone.
template <std::ranges::input_range Values, Operator Op>
ValueOf<Op> fold(const Values& values, const Op& op) {
  ValueOf<Op> total = op.identity();
  for (const auto& value : values) total = op(total, value);
  return total;
}

/// `value` combined with itself `count` times, in O(log count) steps.
template <Operator Op>
ValueOf<Op> power(ValueOf<Op> value, __uint128_t count, const Op& op) {
  ValueOf<Op> total = op.identity();
  for (; count > 0; count >>= 1) {
    if ((count & 1) != 0) total = op(total, value);
    if (count > 1) value = op(value, value);
  }
  return total;
}

/// The common part of the commutative operators on numbers.
template <class T>
struct CommutativeOn {
  using Value = T;
  static constexpr bool commutative = true;
};

template <class T>
struct Sum : CommutativeOn<T> {
  T identity() const { return T(0); }
  T operator()(const T& a, const T& b) const { return a + b; }
};

template <class T>
struct Product : CommutativeOn<T> {
  T identity() const { return T(1); }
  T operator()(const T& a, const T& b) const { return a * b; }
};

template <class T>
struct Min : CommutativeOn<T> {
  using Limits = std::numeric_limits<T>;
  T identity() const { return Limits::has_infinity ? Limits::infinity() : Limits::max(); }
  T operator()(const T& a, const T& b) const { return std::min(a, b); }
};

template <class T>
struct Max : CommutativeOn<T> {
  using Limits = std::numeric_limits<T>;
  T identity() const { return Limits::has_infinity ? -Limits::infinity() : Limits::lowest(); }
  T operator()(const T& a, const T& b) const { return std::max(a, b); }
};

template <std::integral T>
struct BitAnd : CommutativeOn<T> {
  T identity() const { return static_cast<T>(-1); }
  T operator()(T a, T b) const { return a & b; }
};

template <std::integral T>
struct BitOr : CommutativeOn<T> {
  T identity() const { return 0; }
  T operator()(T a, T b) const { return a | b; }
};

template <std::integral T>
struct BitXor : CommutativeOn<T> {
  T identity() const { return 0; }
  T operator()(T a, T b) const { return a ^ b; }
};

/// Addition of residues, for any modulus from 1 to 2^64 - 1.
struct ModularSum : CommutativeOn<std::uint64_t> {
  explicit ModularSum(Value m) : modulus(m) {}
  Value identity() const { return 0; }
  Value operator()(Value a, Value b) const { return a >= modulus - b ? a - (modulus - b) : a + b; }

  Value modulus;
};

/// Multiplication of residues, for any modulus from 1 to 2^64 - 1.
struct ModularProduct : CommutativeOn<std::uint64_t> {
  explicit ModularProduct(Value m) : modulus(m) {}
  Value identity() const { return 1 % modulus; }
  Value operator()(Value a, Value b) const { return static_cast<Value>(__uint128_t{a} * b % modulus); }

  Value modulus;
};

/// The map y -> scale * y + shift.
template <class T>
struct AffineMap {
  T scale;
  T shift;

  auto fields() { return std::tie(scale, shift); }
  bool operator==(const AffineMap&) const = default;
};

/// Composition of affine maps, the earlier applied first, over any addition and multiplication.
template <class T, Operator Add = Sum<T>, Operator Multiply = Product<T>>
struct Affine {
  using Value = AffineMap<T>;

  Value identity() const { return {multiply.identity(), add.identity()}; }
  Value operator()(const Value& first, const Value& then) const {
    return {multiply(then.scale, first.scale), apply(then, first.shift)};
  }
  T apply(const Value& map, const T& y) const { return add(multiply(map.scale, y), map.shift); }

  Add add{};
  Multiply multiply{};
};

/// Product of row-major square matrices, the earlier on the left, over any addition and multiplication.
template <class T, Operator Add = Sum<T>, Operator Multiply = Product<T>>
struct MatrixProduct {
  using Value = std::vector<T>;
  static constexpr bool fixed_size = std::is_trivially_copyable_v<T>;

  Value identity() const {
    Value unit(order * order, add.identity());
    for (std::size_t i = 0; i < order; ++i) unit[i * order + i] = multiply.identity();
    return unit;
  }

  Value operator()(const Value& left, const Value& right) const {
    Value product(order * order, add.identity());
    multiply_into(product, left, right);
    return product;
  }

  /// The product without an allocation. `product` must not overlap the factors.
  void multiply_into(std::span<T> product, std::span<const T> left, std::span<const T> right) const {
    for (std::size_t i = 0; i < order; ++i) {
      for (std::size_t j = 0; j < order; ++j) {
        T entry = multiply(left[i * order], right[j]);
        for (std::size_t k = 1; k < order; ++k)
          entry = add(entry, multiply(left[i * order + k], right[k * order + j]));
        product[i * order + j] = entry;
      }
    }
  }

  std::size_t order = 1;
  Add add{};
  Multiply multiply{};
};

template <class T>
struct SegmentValue {
  T value;
  bool restarts;  ///< whether a segment starts here, so that earlier values do not count

  auto fields() { return std::tie(value, restarts); }
  bool operator==(const SegmentValue&) const = default;
};

/// `Op`, starting afresh at each value that restarts.
template <Operator Op>
struct Segmented {
  using Value = SegmentValue<ValueOf<Op>>;
  static constexpr bool fixed_size = FixedSize<Op>;

  Value identity() const { return {op.identity(), false}; }
  Value operator()(const Value& a, const Value& b) const {
    return b.restarts ? b : Value{op(a.value, b.value), a.restarts};
  }

  Op op{};
};

/// `Op` on each of `width` columns side by side.
template <Operator Op>
struct Elementwise {
  using Value = std::vector<ValueOf<Op>>;
  static constexpr bool commutative = Commutative<Op>;
  static constexpr bool fixed_size = FixedSize<Op>;

  Value identity() const { return Value(width, op.identity()); }
  Value operator()(Value a, const Value& b) const {
    for (std::size_t column = 0; column < width; ++column) a[column] = op(a[column], b[column]);
    return a;
  }

  std::size_t width = 1;
  Op op{};
};

}  // namespace rankwise
