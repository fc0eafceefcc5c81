#include "rankwise/scan.hpp"

#include <string>

#include "support/properties.hpp"

namespace rankwise::test {
namespace {

using Word = std::uint64_t;

struct Concatenation {
  using Value = std::string;
  Value identity() const { return ""; }
  Value operator()(const Value& a, const Value& b) const { return a + b; }
};

/// A user's operator with state: the latest value that is not `absent`.
struct Latest {
  using Value = int;
  Value identity() const { return absent; }
  Value operator()(Value a, Value b) const { return b == absent ? a : b; }

  int absent;
};

template <Operator Op, class Draw>
void check_against_serial_fold(const Op& op, Draw draw) {
  const Communicator comm(MPI_COMM_WORLD, *rc::gen::element(24, 1 << 30, 1 << 30));
  std::vector<ValueOf<Op>> values(pick(0, 20));
  std::ranges::generate(values, draw);
  std::vector<ValueOf<Op>> prefixes{op.identity()};
  for (const auto& value : values) prefixes.push_back(op(prefixes.back(), value));
  const Range own = pick_cuts(std::ssize(values), comm.size())[comm.rank()];

  for (const Collective collective : {Collective::mpi, Collective::hypercube, Collective::shift}) {
    auto exclusive = slice(values, own);
    auto inclusive = exclusive;
    RC_ASSERT(inclusive_scan(comm, fold(inclusive, op), op, collective) == prefixes[own.end]);
    exclusive_scan_in_place<Op>(comm, exclusive, op, collective);
    inclusive_scan_in_place<Op>(comm, inclusive, op, collective);
    RC_ASSERT(exclusive == slice(prefixes, own));
    RC_ASSERT(inclusive == slice(prefixes, {own.begin + 1, own.end + 1}));
  }
}

Word any_word() { return pick<Word>(0, 1000); }

AffineMap<Word> any_map() { return {any_word(), any_word()}; }

RC_GTEST_PROP(Scan, OfSums, ()) { check_against_serial_fold(Sum<Word>{}, any_word); }

RC_GTEST_PROP(Scan, OfStrings, ()) {
  check_against_serial_fold(Concatenation{}, [] { return std::to_string(any_word()); });
}

RC_GTEST_PROP(Scan, OfModularAffineMaps, ()) {
  const auto modulus = pick<Word>(1001, 1ULL << 62);
  using Op = Affine<Word, ModularSum, ModularProduct>;
  check_against_serial_fold(Op{ModularSum(modulus), ModularProduct(modulus)}, any_map);
}

RC_GTEST_PROP(Scan, OfMatrices, ()) {
  check_against_serial_fold(MatrixProduct<Word>{2},
                            [] { return std::vector{any_word(), any_word(), any_word(), any_word()}; });
}

RC_GTEST_PROP(Scan, OfSegments, ()) {
  check_against_serial_fold(Segmented<Affine<Word>>{},
                            [] { return SegmentValue<AffineMap<Word>>{any_map(), pick(0, 4) == 0}; });
}

RC_GTEST_PROP(Scan, OfAUsersOperator, ()) {
  check_against_serial_fold(Latest{pick(0, 2)}, [] { return pick(0, 3); });
}

}  // namespace
}  // namespace rankwise::test
