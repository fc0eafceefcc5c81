#include "exact/columns.hpp"
#include "exact/number_stream.hpp"
#include "exact/residues.hpp"
#include "rankwise/collectives.hpp"
#include "support/properties.hpp"
#include "support/scratch_file.hpp"

namespace rankwise {
namespace {

using test::pick;

RC_GTEST_PROP(Rational, TravelsWholeAndGivesBackItsDouble, (std::int64_t base, double value)) {
  const Rational fraction(Integer(base).power(pick(0, 9)), Integer(7).power(pick(0, 50)));
  RC_ASSERT(unpack<Rational>(pack(fraction)).text() == fraction.text());
  RC_ASSERT(Rational::parse(fraction.text()).text() == fraction.text());
  const double scaled = std::ldexp(value, pick(-1100, 900));
  RC_ASSERT(Rational::of_double(scaled).to_double() == scaled);
}

RC_GTEST_PROP(Residues, DotProductMatchesOneReductionForEachTerm, ()) {
  const auto modulus = *rc::gen::element<ulong>(1, 2, 1000, (1ULL << 32) + 15, 1ULL << 63, UINT64_MAX);
  std::vector<ulong> values(pick(0, 300));
  for (ulong& value : values) value = modulus - 1 - pick<ulong>(0, std::min<ulong>(modulus - 1, 1000));
  ulong expected = 0;
  for (const ulong value : values)
    expected = ModularSum(modulus)(expected, ModularProduct(modulus)(value, value));
  RC_ASSERT(Residues(modulus).dot(values, values.data(), 0) == expected);
}

TEST(NumberStream, DealsEachRowOnceInAnyPortions) {
  constexpr std::int64_t rows = 400'000;
  const Communicator comm;
  const auto text_of = [](std::int64_t row) {
    return std::to_string(row) + (row % 1000 == 1 ? "/1000" : "");
  };
  std::string text;
  for (std::int64_t row = 0; row < rows; ++row) text += text_of(row) + '\n';
  const test::ScratchFile file(comm, text, /*gzip=*/false);
  Job job;
  NumberStream stream(comm, job, {file.path(), {}, {}}, {});
  EXPECT_EQ(stream.look_ahead(100'000), NumberStream::Kind::fractions);

  std::int64_t first = 0;
  for (std::int64_t wanted = 1, count = 0; (count = stream.prepare(wanted)) > 0;
       wanted = wanted * 7 % 50'021) {
    const Range own = block_range(count, comm.size(), comm.rank(), 16);
    const std::vector<Rational> values = to_rationals(stream.take(count, 16));
    std::int64_t wrong = std::abs(std::ssize(values) - own.size());
    for (std::int64_t k = 0; k < std::ssize(values); ++k)
      wrong += values[k].text() != text_of(first + own.begin + k) ? 1 : 0;
    EXPECT_EQ(wrong, 0);
    first += count;
  }
  EXPECT_EQ(first, rows);
}

}  // namespace
}  // namespace rankwise
