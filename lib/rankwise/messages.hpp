// Messages of any length between two ranks. They arrive in the order sent, and a rank that has to wait
// sleeps instead of spinning.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <span>

#include "rankwise/communicator.hpp"
#include "rankwise/wire.hpp"

namespace rankwise {

/// Polls `done` until it holds or `limit` has passed, and says whether it held. After a short spin it sleeps
/// for a small share of the time already waited, so a long wait costs about 1% of a core.
bool wait_until(const std::function<bool()>& done,
                std::chrono::nanoseconds limit = std::chrono::nanoseconds::max());

/// The same, until MPI has completed all `requests`.
bool wait_for(std::span<MPI_Request> requests,
              std::chrono::nanoseconds limit = std::chrono::nanoseconds::max());

/// Waits until `destination` can take the message. Not for a rank's messages to itself: see `Outbox`.
void send_bytes(const Communicator& comm, int destination, std::span<const std::byte> bytes);

Bytes receive_bytes(const Communicator& comm, int source);

/// The same, for a message that is known to be as long as `bytes`.
void receive_into(const Communicator& comm, int source, std::span<std::byte> bytes);

template <class T>
void send(const Communicator& comm, int destination, const T& value) {
  send_bytes(comm, destination, pack(value));
}

template <class T>
T receive(const Communicator& comm, int source) {
  return unpack<T>(receive_bytes(comm, source));
}

/// Sends without waiting for the receiver, for pipelines and rings. The other end calls `receive`.
class Outbox {
 public:
  explicit Outbox(const Communicator& comm) : comm_(comm) {}
  /// Waits for delivery, except when an exception is unwinding: the receiver may never come.
  ~Outbox();
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;

  void post_bytes(int destination, Bytes bytes);

  template <class T>
  void post(int destination, const T& value) {
    post_bytes(destination, pack(value));
  }

 private:
  struct Pending {
    Bytes bytes;
    std::vector<MPI_Request> requests;
  };

  /// Frees the messages that have been delivered, and says whether that was all of them.
  bool release_delivered();

  const Communicator& comm_;
  std::deque<Pending> pending_;
};

}  // namespace rankwise
