#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"
#include "rankwise/messages.hpp"
#include "support/properties.hpp"

namespace rankwise::test {
namespace {

using Strings = std::vector<std::string>;

/// With chunks so small that most values need several, and some fill the last one exactly.
Communicator any_communicator() { return Communicator(MPI_COMM_WORLD, *rc::gen::element(3, 8, 16, 1 << 30)); }

Strings any_strings(int count) {
  return *rc::gen::container<Strings>(count, rc::gen::arbitrary<std::string>());
}

RC_GTEST_PROP(Messages, ArriveWholeAndInOrder, (const Strings& messages)) {
  const Communicator comm = any_communicator();
  Outbox outbox(comm);
  for (const std::string& message : messages) outbox.post((comm.rank() + 1) % comm.size(), message);
  const int source = (comm.rank() + comm.size() - 1) % comm.size();
  for (const std::string& message : messages) RC_ASSERT(receive<std::string>(comm, source) == message);
}

RC_GTEST_PROP(Collectives, DeliverEachRanksValue, ()) {
  const Communicator comm = any_communicator();
  const Strings values = any_strings(comm.size());
  const int root = pick(0, comm.size() - 1);
  std::string own = values[comm.rank()];
  RC_ASSERT(all_gather(comm, own) == values);
  RC_ASSERT(gather(comm, own, root) == (comm.rank() == root ? values : Strings()));
  broadcast(comm, own, root);
  RC_ASSERT(own == values[root]);
  RC_ASSERT(all_reduce(comm, comm.rank() + 1, Sum<int>{}) == comm.size() * (comm.size() + 1) / 2);
}

RC_GTEST_PROP(Collectives, AllToAllTransposes, ()) {
  const Communicator comm = any_communicator();
  std::vector<Strings> sent(comm.size());
  for (Strings& row : sent) row = any_strings(comm.size());
  const Strings received = all_to_all(comm, sent[comm.rank()]);
  for (int rank = 0; rank < comm.size(); ++rank) RC_ASSERT(received[rank] == sent[rank][comm.rank()]);
}

TEST(Collectives, CarryMoreThanTwoGibibytes) {
  const Communicator comm;
  if (std::getenv("RANKWISE_FULL") == nullptr || comm.size() != 2)
    GTEST_SKIP() << "for the full tests, at 2 ranks";
  constexpr std::size_t size = (1ULL << 31) + 12345;
  Bytes bytes(comm.is_root() ? size : 0);
  for (std::size_t i = 0; i < bytes.size(); i += 4099) bytes[i] = static_cast<std::byte>(i);
  const auto check = [&] {
    ASSERT_EQ(bytes.size(), size);
    for (std::size_t i = 0; i < size; i += 4099) ASSERT_EQ(bytes[i], static_cast<std::byte>(i));
  };
  broadcast_bytes(comm, bytes, 0);
  check();
  if (comm.is_root()) return send_bytes(comm, 1, bytes);
  bytes = Bytes();
  bytes = receive_bytes(comm, 0);
  check();
}

TEST(Communicator, ReversedCountsItsBytesInTheOriginal) {
  const Communicator comm;
  const Communicator mirror = comm.reversed();
  EXPECT_EQ(mirror.rank(), comm.size() - 1 - comm.rank());
  all_gather(mirror, 1.0);
  EXPECT_EQ(comm.bytes_sent(), comm.size() > 1 ? sizeof(double) : 0);
}

RC_GTEST_PROP(Errors, AllRanksThrowThatOfTheLowest, ()) {
  const Communicator comm = any_communicator();
  const int lowest = pick(0, comm.size() - 1);
  const std::optional<Error> error = capture_error([&] {
    agree(comm, [&] {
      if (comm.rank() == lowest) throw bad_input(fmt::format("line {}", comm.rank()));
      if (comm.rank() > lowest) throw std::bad_alloc();
    });
  });
  RC_ASSERT(error.has_value());
  RC_ASSERT(error->code() == ExitCode::bad_input);
  RC_ASSERT(error->what() == fmt::format("line {}", lowest));
}

TEST(Errors, WithoutOneEachRankGetsItsResult) {
  const Communicator comm;
  EXPECT_EQ(agree(comm, [&] { return comm.rank(); }), comm.rank());
}

}  // namespace
}  // namespace rankwise::test
