#include "recur/lanes.hpp"

#include <random>

#include "support/properties.hpp"
#include "support/targets.hpp"

namespace rankwise::recur {
namespace {

RC_GTEST_PROP(Lanes, GiveTheBitsOfTheSerialLoop, (unsigned seed)) {
  const std::size_t order = *rc::gen::element(1, 2, 3, 5, 70);
  const std::size_t count = test::pick(0, order > 5 ? 3 : 40);
  std::mt19937 random(seed);
  const auto reals = [&](std::size_t size, double scale) {
    std::vector<double> values(size);
    for (double& value : values) value = std::uniform_real_distribution(-scale, scale)(random);
    return values;
  };
  const std::vector<double> weights = reals(order, 1.0 / static_cast<double>(order));
  const std::pair before(reals(count * block_terms, 1), reals(count * order, 1));
  const auto after = [&](auto run) {
    auto [terms, states] = before;
    std::vector<Block> blocks;
    for (std::size_t b = 0; b < count; ++b) blocks.push_back({&terms[b * block_terms], &states[b * order]});
    run(blocks);
    return std::pair(terms, states);
  };
  const auto serial = after([&](std::span<Block> blocks) {
    for (const Block block : blocks) run_block(weights, block, block_terms);
  });
  const bool keeps_terms = test::pick(0, 1) == 1;
  const auto found = test::same_on_all_targets(
      [&] { return after([&](std::span<Block> blocks) { run_blocks(weights, blocks, keeps_terms); }); });
  RC_ASSERT(found.first == (keeps_terms ? serial.first : before.first));
  RC_ASSERT(found.second == serial.second);
}

}  // namespace
}  // namespace rankwise::recur
