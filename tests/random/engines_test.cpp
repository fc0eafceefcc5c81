#include <random>

#include "random/generate.hpp"
#include "support/properties.hpp"
#include "support/targets.hpp"

namespace rankwise::random {
namespace {

using test::pick;

std::unique_ptr<Engine> make_engine(int kind, std::uint64_t seed) {
  if (kind == 0) return make_pcg64(seed, 3);
  if (kind == 1) return make_mrg32k3a(seed, 0);
  return kind == 2 ? make_minstd(seed) : make_lcg(seed, 6364136223846793005, 1, __uint128_t{1} << 64);
}

RC_GTEST_PROP(Rows, DependOnNeitherTheTargetNorWhereTheStreamIsCut, ()) {
  const int kind = pick(0, 3);
  const std::uint64_t seed = pick(1, 1 << 30);
  const auto distribution = static_cast<Distribution>(pick(0, 3));
  const std::size_t width = distribution == Distribution::disc ? 2 : pick(1, 3);
  const std::size_t rows = pick(0, 1500);
  const auto rows_from = [&](std::size_t first, bool skips) {
    const std::unique_ptr<Engine> engine = make_engine(kind, seed);
    Batch batch;
    batch.numbers.resize(width);
    skips ? engine->skip(__uint128_t{first} * width) : fill_rows(*engine, distribution, first, batch);
    fill_rows(*engine, distribution, rows - first, batch);
    return batch.numbers;
  };
  std::vector<NumberColumn> expected = test::same_on_all_targets([&] { return rows_from(0, true); });
  const auto cut = pick<std::size_t>(0, rows);
  for (NumberColumn& column : expected) column = column.slice(cut, rows);
  RC_ASSERT(rows_from(cut, true) == expected);
  RC_ASSERT(rows_from(cut, false) == expected);
}

RC_GTEST_PROP(Minstd, IsThatOfTheStandardLibrary, (std::uint32_t seed)) {
  std::vector<std::uint64_t> expected(pick(0, 1000));
  std::vector<std::uint64_t> found(expected.size());
  std::ranges::generate(expected, std::minstd_rand(seed));
  make_minstd(seed)->draw(found);
  RC_ASSERT(found == expected);
}

}  // namespace
}  // namespace rankwise::random
