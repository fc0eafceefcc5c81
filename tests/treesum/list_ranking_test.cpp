#include "treesum/list_ranking.hpp"

#include <numeric>
#include <random>

#include "support/properties.hpp"

namespace rankwise::treesum {
namespace {

/// A shuffled list with random weights, whose last `stranded` links form cycles instead.
void check_ranking(std::int64_t count, std::int64_t stranded, std::int64_t cycle_length) {
  const Communicator comm;
  std::mt19937 random(count);
  std::vector<std::int64_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);
  const auto handle_of = [&](std::int64_t item) {
    const int rank = block_owner(count, comm.size(), item);
    return Handle(rank, item - block_range(count, comm.size(), rank).begin);
  };
  const Range own = block_range(count, comm.size(), comm.rank());
  const std::int64_t listed = count - stranded;
  LargeArray<Link> links(own.size());
  std::vector<std::int64_t> expected(own.size());
  for (std::int64_t k = 0, sum = 0; k < count; ++k) {
    const auto weight = static_cast<std::int64_t>(random() % 3);
    const std::int64_t next =
        k >= listed && (k - listed + 1) % cycle_length == 0 ? k + 1 - cycle_length : k + 1;
    if (own.contains(order[k])) {
      links[order[k] - own.begin] = {k + 1 == listed ? Handle::none() : handle_of(order[next]), weight};
      expected[order[k] - own.begin] = k < listed ? sum : unreached;
    }
    sum += weight;
  }
  rank_list(comm, links, listed > 0 ? handle_of(order[0]) : Handle::none());
  EXPECT_TRUE(std::ranges::equal(links, expected, {}, &Link::weight)) << count << ' ' << stranded;
}

TEST(ListRanking, MatchesASerialWalk) {
  for (const std::int64_t count : {0, 1, 2, 100, 5000, 300'000}) check_ranking(count, 0, 1);
}

TEST(ListRanking, MarksCyclesOfAnyLength) {
  check_ranking(100, 10, 5);
  check_ranking(6000, 6000, 3);
  check_ranking(9000, 6000, 2);
  check_ranking(300'000, 200'000, 100'000);
}

}  // namespace
}  // namespace rankwise::treesum
