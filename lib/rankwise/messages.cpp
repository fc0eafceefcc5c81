// A message is a run of full chunks and then one shorter chunk, perhaps empty, so it needs no header.
#include "rankwise/messages.hpp"

#include <algorithm>
#include <exception>
#include <thread>

namespace rankwise {
namespace {

using namespace std::chrono_literals;

constexpr int message_tag = 0;

std::vector<MPI_Request> start_sending(const Communicator& comm, int destination,
                                       std::span<const std::byte> bytes) {
  if (destination != comm.rank()) comm.count_sent(bytes.size());
  std::vector<MPI_Request> requests(bytes.size() / comm.chunk_bytes() + 1);
  for (MPI_Request& request : requests) {
    const std::size_t length = std::min(bytes.size(), comm.chunk_bytes());
    MPI_Isend(bytes.data(), static_cast<int>(length), MPI_BYTE, destination, message_tag, comm.handle(),
              &request);
    bytes = bytes.subspan(length);
  }
  return requests;
}

bool delivered(std::span<MPI_Request> requests) {
  int done = 0;
  MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
  return done != 0;
}

}  // namespace

bool wait_until(const std::function<bool()>& done, std::chrono::nanoseconds limit) {
  if (done()) return true;
  const auto start = std::chrono::steady_clock::now();
  while (!done()) {
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (waited > limit) return false;
    if (waited > 500us) {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 16, 1ms));
    } else if (waited > 5us) {
      std::this_thread::yield();  // the awaited rank may need this very core
    }
  }
  return true;
}

bool wait_for(std::span<MPI_Request> requests, std::chrono::nanoseconds limit) {
  return wait_until([&] { return delivered(requests); }, limit);
}

void send_bytes(const Communicator& comm, int destination, std::span<const std::byte> bytes) {
  std::vector<MPI_Request> requests = start_sending(comm, destination, bytes);
  wait_for(requests);
}

Bytes receive_bytes(const Communicator& comm, int source) {
  Bytes bytes;
  int length = 0;
  do {
    MPI_Status status;
    wait_until([&] {
      int arrived = 0;
      MPI_Iprobe(source, message_tag, comm.handle(), &arrived, &status);
      return arrived != 0;
    });
    MPI_Get_count(&status, MPI_BYTE, &length);
    const std::size_t offset = bytes.size();
    bytes.resize(offset + length);
    MPI_Recv(bytes.data() + offset, length, MPI_BYTE, source, message_tag, comm.handle(), MPI_STATUS_IGNORE);
  } while (static_cast<std::size_t>(length) == comm.chunk_bytes());
  return bytes;
}

void receive_into(const Communicator& comm, int source, std::span<std::byte> bytes) {
  for (std::size_t offset = 0; offset <= bytes.size(); offset += comm.chunk_bytes()) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(bytes.data() + offset, static_cast<int>(std::min(bytes.size() - offset, comm.chunk_bytes())),
              MPI_BYTE, source, message_tag, comm.handle(), &request);
    wait_for({&request, 1});
  }
}

Outbox::~Outbox() {
  if (std::uncaught_exceptions() == 0) {
    wait_until([&] { return release_delivered(); });
  } else if (!release_delivered()) {
    static std::vector<Bytes> still_read_by_mpi;
    for (Pending& message : pending_) still_read_by_mpi.push_back(std::move(message.bytes));
  }
}

void Outbox::post_bytes(int destination, Bytes bytes) {
  Pending& message = pending_.emplace_back(Pending{std::move(bytes), {}});
  message.requests = start_sending(comm_, destination, message.bytes);
  release_delivered();
}

bool Outbox::release_delivered() {
  while (!pending_.empty() && delivered(pending_.front().requests)) pending_.pop_front();
  return pending_.empty();
}

}  // namespace rankwise
