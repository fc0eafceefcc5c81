// Reaching into arrays that other ranks hold. Messages go in batches of bounded size, and a batch's accesses
// are independent, so even on one rank their cache misses overlap.
#pragma once

#include <cstdint>
#include <vector>

#include "io/buffer.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise::treesum {

/// An item in one rank's array.
class Handle {
 public:
  Handle() = default;
  constexpr Handle(int rank, std::int64_t index) : bits_(std::int64_t{rank} << index_bits | index) {}

  static constexpr Handle none() { return {-1, 0}; }

  int rank() const { return static_cast<int>(bits_ >> index_bits); }
  std::int64_t index() const { return bits_ & ((std::int64_t{1} << index_bits) - 1); }
  bool exists() const { return bits_ >= 0; }
  auto operator<=>(const Handle&) const = default;

 private:
  static constexpr int index_bits = 40;
  std::int64_t bits_;
};

/// Messages for each rank.
template <class Message>
using Mail = std::vector<Buffer<Message>>;

/// Collective. Calls `write(i, mail)` for each i below `count`, and `deliver(mail)` after each batch.
template <class Message, class Write, class Deliver>
void in_batches(const Communicator& comm, std::int64_t count, Write write, Deliver deliver) {
  const std::int64_t batch = comm.size() == 1 ? 1 << 12 : 1 << 15;
  const std::int64_t most = all_reduce(comm, count, Max<std::int64_t>{});
  Mail<Message> mail(comm.size());
  for (std::int64_t first = 0; first < most; first += batch) {
    for (Buffer<Message>& messages : mail) messages.clear();
    for (std::int64_t i = first, end = std::min(first + batch, count); i < end; ++i) write(i, mail);
    mail = all_to_all(comm, std::move(mail));
    deliver(mail);
  }
}

/// Visits messages in order. Some way ahead, it fetches the memory at `address(message)`.
template <class Message, class Address, class Visit>
void visit_ahead(const Buffer<Message>& messages, Address address, Visit visit) {
  constexpr std::size_t distance = 24;
  for (std::size_t k = 0; k < messages.size(); ++k) {
    if (k + distance < messages.size()) __builtin_prefetch(address(messages[k + distance]));
    visit(messages[k]);
  }
}

/// Collective. For each i below `count`, `write(i, send)` may call `send(rank, message)`, and that rank then
/// calls `receive(message)`, which uses the memory at `address(message)`.
template <class Message, class Write, class Address, class Receive>
void tell(const Communicator& comm, std::int64_t count, Write write, Address address, Receive receive) {
  const auto write_mail = [&](std::int64_t i, Mail<Message>& mail) {
    write(i, [&](int rank, const Message& message) { mail[rank].push_back(message); });
  };
  in_batches<Message>(comm, count, write_mail, [&](const Mail<Message>& mail) {
    for (const Buffer<Message>& messages : mail) visit_ahead(messages, address, receive);
  });
}

/// Collective. As `tell`, but what `answer(question)` returns comes back to `take(i, reply)`.
template <class Question, class Write, class Address, class Answer, class Take>
void ask(const Communicator& comm, std::int64_t count, Write write, Address address, Answer answer,
         Take take) {
  using Reply = std::invoke_result_t<Answer, const Question&>;
  Mail<std::int64_t> askers(comm.size());
  Mail<Reply> replies(comm.size());
  const auto write_mail = [&](std::int64_t i, Mail<Question>& mail) {
    write(i, [&](int rank, const Question& question) {
      mail[rank].push_back(question);
      askers[rank].push_back(i);
    });
  };
  in_batches<Question>(comm, count, write_mail, [&](const Mail<Question>& mail) {
    for (int rank = 0; rank < comm.size(); ++rank) {
      replies[rank].resize(mail[rank].size());
      Reply* next = replies[rank].data();
      visit_ahead(mail[rank], address, [&](const Question& question) { *next++ = answer(question); });
    }
    replies = all_to_all(comm, std::move(replies));
    for (int rank = 0; rank < comm.size(); ++rank) {
      for (std::size_t k = 0; k < askers[rank].size(); ++k) take(askers[rank][k], replies[rank][k]);
      askers[rank].clear();
    }
  });
}

/// Collective. Calls `take(i, value)` with the element of `values` that `handle_of(i)` names, if it names
/// one.
template <class Values, class HandleOf, class Take>
void fetch(const Communicator& comm, const Values& values, std::int64_t count, HandleOf handle_of,
           Take take) {
  const auto write = [&](std::int64_t i, auto send) {
    if (const Handle handle = handle_of(i); handle.exists()) send(handle.rank(), handle.index());
  };
  ask<std::int64_t>(
      comm, count, write, [&](std::int64_t index) { return &values[index]; },
      [&](std::int64_t index) { return values[index]; }, take);
}

}  // namespace rankwise::treesum
