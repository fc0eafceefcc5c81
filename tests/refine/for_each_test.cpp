#include "refine/worklist/for_each.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace rankwise::refine {
namespace {

constexpr std::uint32_t accounts = 5;
constexpr std::uint32_t last_item = 20'000;

/// Item n moves n between two accounts, with no lock but its claims, and adds the items 2n and 2n + 1.
struct Transfer {
  std::vector<std::int64_t>& balances;
  std::uint32_t& tickets;
  std::uint32_t most_tickets = last_item;

  static std::array<std::uint32_t, 2> accounts_of(std::uint32_t item) {
    return {item % accounts, item / 7 % accounts};
  }

  Outcome operator()(std::uint32_t item, auto& iteration) {
    const auto [from, to] = accounts_of(item);
    if (!iteration.claim(from) || !iteration.claim(to)) return Outcome::conflict;
    if (iteration.take(tickets) >= most_tickets) return Outcome::halted;
    const std::int64_t before = balances[from];
    if (item % 64 == 0) std::this_thread::yield();
    balances[from] = before - item;
    balances[to] += item;
    for (const std::uint32_t child : {2 * item, 2 * item + 1}) {
      if (child <= last_item) iteration.push(child, static_cast<int>(child % 3));
    }
    return Outcome::committed;
  }
};

template <class Order>
class ForEach : public testing::Test {
 protected:
  ForEach() { work.push(1, 0); }

  Tally run(const auto& grain, int threads, std::uint32_t most = last_item) {
    std::uint32_t tickets = 0;
    std::vector<Transfer> bodies(threads, {balances, tickets, most});
    return for_each(work, grain, std::span(bodies));
  }

  void expect_each_item_done_once() {
    std::vector<std::int64_t> expected(accounts);
    for (std::uint32_t item = 1; item <= last_item; ++item) {
      expected[Transfer::accounts_of(item)[0]] -= item;
      expected[Transfer::accounts_of(item)[1]] += item;
    }
    EXPECT_EQ(balances, expected);
    EXPECT_TRUE(work.empty());
  }

  Order work;
  std::vector<std::int64_t> balances = std::vector<std::int64_t>(accounts);
};

using Orders = testing::Types<Stack<std::uint32_t>, Queue<std::uint32_t>, RandomOrder<std::uint32_t>,
                              Buckets<std::uint32_t>>;
TYPED_TEST_SUITE(ForEach, Orders);

TYPED_TEST(ForEach, AWholeCellNeverAborts) {
  const Tally tally = this->run(WholeCell(), 1);
  EXPECT_EQ(tally.commits, last_item);
  EXPECT_EQ(tally.aborts, 0);
  this->expect_each_item_done_once();
}

TYPED_TEST(ForEach, ThreadsDoEachItemOnce) {
  EXPECT_EQ(this->run(EachElement{accounts}, 4).commits, last_item);
  this->expect_each_item_done_once();
}

TYPED_TEST(ForEach, AHaltedLoopCanGoOn) {
  EXPECT_EQ(this->run(WholeCell(), 1, 100).commits, 100);
  EXPECT_EQ(this->run(EachElement{accounts}, 3, 5000).commits, 5000);
  this->run(EachElement{accounts}, 2);
  this->expect_each_item_done_once();
}

TEST(EachElement, AConflictIsCountedAndTriedAgain) {
  Queue<int> work;
  for (int item = 0; item < 100; ++item) work.push(item, 0);
  std::atomic<bool> has_met_conflict = false;
  // The first claim is held until another thread has failed to get it.
  const auto body = [&](int, auto& iteration) {
    if (!iteration.claim(0)) {
      has_met_conflict = true;
      return Outcome::conflict;
    }
    while (!has_met_conflict) std::this_thread::yield();
    return Outcome::committed;
  };
  std::vector bodies(2, body);
  const Tally tally = for_each(work, EachElement{1}, std::span(bodies));
  EXPECT_EQ(tally.commits, 100);
  EXPECT_GT(tally.aborts, 0);
}

TEST(EachElement, AnErrorEndsAllThreads) {
  Stack<int> work;
  for (int item = 0; item < 1000; ++item) work.push(item, 0);
  const auto body = [](int item, auto& iteration) {
    if (!iteration.claim(0)) return Outcome::conflict;
    if (item == 500) throw std::runtime_error("500");
    return Outcome::committed;
  };
  std::vector bodies(3, body);
  EXPECT_THROW(for_each(work, EachElement{1}, std::span(bodies)), std::runtime_error);
}

template <class Order>
std::vector<int> order_of() {
  Order work;
  for (int item = 0; item < 6; ++item) work.push(item, item % 2);
  std::vector<int> items;
  while (!work.empty()) items.push_back(work.pop());
  return items;
}

TEST(Orders, AreWhatTheirNamesSay) {
  EXPECT_EQ(order_of<Stack<int>>(), std::vector({5, 4, 3, 2, 1, 0}));
  EXPECT_EQ(order_of<Queue<int>>(), std::vector({0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(order_of<Buckets<int>>(), std::vector({0, 2, 4, 1, 3, 5}));
  EXPECT_NE(order_of<RandomOrder<int>>(), order_of<Stack<int>>());
}

}  // namespace
}  // namespace rankwise::refine
