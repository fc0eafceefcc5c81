// The parts of the library that need no second rank.
#include <limits>
#include <string>

#include "rankwise/operators.hpp"
#include "rankwise/wire.hpp"
#include "support/properties.hpp"

namespace rankwise::test {
namespace {

using Word = std::uint64_t;

RC_GTEST_PROP(Partition, BlocksTileTheItemsEvenly, ()) {
  const std::int64_t count =
      pick(0, 1) == 0 ? pick<std::int64_t>(0, 50) : pick<std::int64_t>(0, INT64_MAX - 1);
  const int parts = pick(1, 40);
  std::int64_t next = 0;
  for (int part = 0; part < parts; ++part) {
    const Range range = block_range(count, parts, part);
    RC_ASSERT(range.begin == std::exchange(next, range.end));
    RC_ASSERT(range.size() == count / parts + (part < count % parts ? 1 : 0));
    if (range.empty()) continue;
    RC_ASSERT(block_owner(count, parts, range.begin) == part);
    RC_ASSERT(block_owner(count, parts, range.end - 1) == part);
  }
  RC_ASSERT(next == count);
}

struct Nested {
  std::string name;
  std::vector<std::vector<int>> rows;
  double weight = 0;

  auto fields() { return std::tie(name, rows, weight); }
  bool operator==(const Nested&) const = default;
};

RC_GTEST_PROP(Wire, UnpackingRestoresAValue,
              (const std::string& name, const std::vector<std::vector<int>>& rows)) {
  const Nested value{name, rows, 0.1};
  RC_ASSERT(unpack<Nested>(pack(value)) == value);
  Nested used{"longer than most", {{1, 2}, {3}}, 5};
  unpack_into(used, pack(value));
  RC_ASSERT(used == value);
}

TEST(Wire, AShortMessageIsRefused) { EXPECT_THROW(unpack<double>(pack(1.0F)), std::logic_error); }

template <Operator Op, class Draw>
void check_monoid(const Op& op, Draw draw) {
  const ValueOf<Op> a = draw();
  const ValueOf<Op> b = draw();
  const ValueOf<Op> c = draw();
  RC_ASSERT(op(op.identity(), a) == a);
  RC_ASSERT(op(a, op.identity()) == a);
  RC_ASSERT(op(op(a, b), c) == op(a, op(b, c)));
  if (Commutative<Op>) RC_ASSERT(op(a, b) == op(b, a));
}

Word any_word() { return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Word>()); }

std::vector<Word> any_words(std::size_t count) {
  std::vector<Word> words(count);
  std::ranges::generate(words, any_word);
  return words;
}

RC_GTEST_PROP(Operators, OnNumbersAreMonoids, ()) {
  check_monoid(Sum<Word>{}, any_word);
  check_monoid(Product<Word>{}, any_word);
  check_monoid(BitAnd<Word>{}, any_word);
  check_monoid(BitOr<Word>{}, any_word);
  check_monoid(BitXor<Word>{}, any_word);
  const auto any_signed = [] { return static_cast<std::int64_t>(any_word()); };
  check_monoid(Min<std::int64_t>{}, any_signed);
  check_monoid(Max<std::int64_t>{}, any_signed);
  const auto any_real = [] { return *rc::gen::element(-1e308, -1.5, 2.0, HUGE_VAL, -HUGE_VAL); };
  check_monoid(Min<double>{}, any_real);
  check_monoid(Max<double>{}, any_real);
}

RC_GTEST_PROP(Operators, ModularOnesMatchWideArithmetic, ()) {
  const Word modulus = *rc::gen::element<Word>(1, 2, 1000, 1ULL << 63, UINT64_MAX, any_word() | 1);
  const auto residue = [&] { return any_word() % modulus; };
  check_monoid(ModularSum(modulus), residue);
  check_monoid(ModularProduct(modulus), residue);
  const Word a = residue();
  const Word b = residue();
  RC_ASSERT(ModularSum(modulus)(a, b) == static_cast<Word>((__uint128_t{a} + b) % modulus));
  RC_ASSERT(ModularProduct(modulus)(a, modulus - 1) == (modulus - a) % modulus);
}

RC_GTEST_PROP(Operators, CompoundOnesAreMonoids, ()) {
  const auto order = pick<std::size_t>(1, 4);
  const auto any_map = [] { return AffineMap<Word>{any_word(), any_word()}; };
  check_monoid(Affine<Word>{}, any_map);
  check_monoid(MatrixProduct<Word>{order}, [&] { return any_words(order * order); });
  check_monoid(Elementwise<Product<Word>>{order}, [&] { return any_words(order); });
  check_monoid(Segmented<Affine<Word>>{},
               [&] { return SegmentValue<AffineMap<Word>>{any_map(), pick(0, 1) == 1}; });
}

TEST(Operators, TheEarlierValueComesFirst) {
  EXPECT_EQ((Affine<int>{}({2, 3}, {5, 7})), (AffineMap<int>{10, 22}));
  EXPECT_EQ((MatrixProduct<int>{2}({1, 2, 3, 4}, {0, 1, 1, 0})), (std::vector{2, 1, 4, 3}));
  EXPECT_EQ((Segmented<Sum<int>>{}({1, false}, {2, true}).value), 2);
  EXPECT_EQ((Segmented<Sum<int>>{}({1, true}, {2, false}).value), 3);
}

}  // namespace
}  // namespace rankwise::test
