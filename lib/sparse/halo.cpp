#include "sparse/halo.hpp"

#include "rankwise/collectives.hpp"
#include "rankwise/messages.hpp"

namespace rankwise::sparse {

Halo::Halo(const Communicator& comm, Range owned, std::vector<Index> wanted)
    : comm_(comm), wanted_(std::move(wanted)), incoming_(wanted_.size()) {
  std::vector<Range> received;
  std::vector<std::vector<Index>> asked;
  for (const Range rows : all_gather(comm, owned)) {
    const auto first = std::ranges::lower_bound(wanted_, rows.begin);
    const auto last = std::ranges::lower_bound(wanted_, rows.end);
    received.push_back({first - wanted_.begin(), last - wanted_.begin()});
    asked.emplace_back(first, last);
  }
  asked = all_to_all(comm, std::move(asked));
  for (int rank = 0; rank < comm.size(); ++rank) {
    const Range sent{std::ssize(given_), std::ssize(given_) + std::ssize(asked[rank])};
    for (const Index row : asked[rank]) given_.push_back(static_cast<Index>(row - owned.begin));
    if (!sent.empty() || !received[rank].empty()) neighbours_.push_back({rank, received[rank], sent});
  }
  outgoing_.resize(given_.size());
}

void Halo::start(const void* own_lines) {
  constexpr int tag = 1;  // not that of rankwise/messages
  const auto doubles_in = [](Range lines) { return static_cast<int>(lines.size() * dense::strip_width); };
  for (std::size_t i = 0; i < given_.size(); ++i)
    std::memcpy(&outgoing_[i], static_cast<const Line*>(own_lines) + given_[i], sizeof(Line));
  comm_.count_sent(outgoing_.size() * sizeof(Line));
  requests_.clear();
  for (const auto& [rank, received, sent] : neighbours_) {
    MPI_Irecv(incoming_.data() + received.begin, doubles_in(received), MPI_UINT64_T, rank, tag,
              comm_.handle(), &requests_.emplace_back());
    MPI_Isend(outgoing_.data() + sent.begin, doubles_in(sent), MPI_UINT64_T, rank, tag, comm_.handle(),
              &requests_.emplace_back());
  }
}

void Halo::wait() {
  if (!requests_.empty()) wait_for(requests_);
}

}  // namespace rankwise::sparse
