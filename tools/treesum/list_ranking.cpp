#include "treesum/list_ranking.hpp"

#include <random>

namespace rankwise::treesum {
namespace {

constexpr std::int64_t links_for_each_ruler = 64;
constexpr std::int64_t longest_gathered_list = 1 << 12;

void rank_gathered(const Communicator& comm, LargeArray<Link>& links, Handle head) {
  const std::vector<std::vector<Link>> all = all_gather(comm, std::vector(links.begin(), links.end()));
  for (Link& link : links) link.weight = unreached;
  std::int64_t sum = 0;
  for (Handle at = head; at.exists();) {
    const Link link = all[at.rank()][at.index()];
    if (at.rank() == comm.rank()) links[at.index()].weight = sum;
    sum += link.weight;
    at = link.next;
  }
}

/// A link that has been passed holds its ruler in place of `next`, and the complement of its distance from
/// there in place of its weight. So the sign tells it from one that has not.
class RulingSet {
 public:
  RulingSet(const Communicator& comm, LargeArray<Link>& links)
      : comm_(comm), links_(links), walkers_(comm.size()) {}

  void rank_from(Handle head) {
    choose_rulers(head);
    walk();
    Handle first_ruler = head.rank() == comm_.rank() ? links_[head.index()].next : Handle::none();
    broadcast(comm_, first_ruler, head.rank());
    rank_list(comm_, rulers_, first_ruler);

    const auto ruler_of = [&](std::int64_t i) {
      if (links_[i].weight < 0) return links_[i].next;
      links_[i].weight = unreached;  // in a cycle without a ruler
      return Handle::none();
    };
    fetch(comm_, rulers_, std::ssize(links_), ruler_of, [&](std::int64_t i, const Link& ruler) {
      links_[i].weight = ruler.weight == unreached ? unreached : ruler.weight + ~links_[i].weight;
    });
  }

 private:
  struct Walker {
    Handle at;
    Handle ruler;
    std::int64_t distance;
  };

  /// One in each run of links, at a place that follows no pattern of the input.
  void choose_rulers(Handle head) {
    std::minstd_rand random(comm_.rank() + 1);
    if (head.rank() == comm_.rank()) start_from(head.index());
    for (std::int64_t first = 0; first < std::ssize(links_); first += links_for_each_ruler) {
      const auto index = first + static_cast<std::int64_t>(random() % links_for_each_ruler);
      if (index < std::ssize(links_) && links_[index].weight >= 0) start_from(index);
    }
  }

  void start_from(std::int64_t index) {
    const Handle ruler(comm_.rank(), std::ssize(rulers_));
    rulers_.push_back({Handle::none(), 0});
    send_on(pass({Handle(comm_.rank(), index), ruler, 0}));
  }

  Walker pass(Walker walker) {
    Link& link = links_[walker.at.index()];
    const Walker moved{link.next, walker.ruler, walker.distance + link.weight};
    link = {walker.ruler, ~walker.distance};
    return moved;
  }

  void send_on(Walker walker) {
    if (walker.at.exists()) walkers_[walker.at.rank()].push_back(walker);
  }

  /// Goes on at once while the next link is nearby, and so in the cache. Only a ruler can have been passed
  /// before.
  void advance(Walker walker, Buffer<Walker>& arrived) {
    for (std::int64_t index = walker.at.index(); links_[index].weight >= 0; index = walker.at.index()) {
      walker = pass(walker);
      if (walker.at.rank() != comm_.rank() || std::abs(walker.at.index() - index) > 4) return send_on(walker);
    }
    arrived.push_back({links_[walker.at.index()].next, walker.ruler, walker.distance});
  }

  /// All walkers move in each wave.
  void walk() {
    Buffer<Walker> arrived;
    const auto address = [&](const Walker& walker) { return &links_[walker.at.index()]; };
    for (Mail<Walker> wave(comm_.size()); any_walking();) {
      std::swap(wave, walkers_);
      wave = all_to_all(comm_, std::move(wave));
      for (Buffer<Walker>& walkers : wave) {
        visit_ahead(walkers, address, [&](const Walker& walker) { advance(walker, arrived); });
        walkers.clear();
      }
    }
    const auto ruler_of = [&](const Walker& walker) { return &rulers_[walker.ruler.index()]; };
    tell<Walker>(
        comm_, std::ssize(arrived),
        [&](std::int64_t i, auto send) { send(arrived[i].ruler.rank(), arrived[i]); }, ruler_of,
        [&](const Walker& walker) { *ruler_of(walker) = {walker.at, walker.distance}; });
  }

  bool any_walking() const {
    const bool own =
        std::ranges::any_of(walkers_, [](const Buffer<Walker>& walkers) { return !walkers.empty(); });
    return on_any_rank(comm_, own);
  }

  const Communicator& comm_;
  LargeArray<Link>& links_;
  LargeArray<Link> rulers_;
  Mail<Walker> walkers_;
};

}  // namespace

void rank_list(const Communicator& comm, LargeArray<Link>& links, Handle head) {
  if (!head.exists()) {
    for (Link& link : links) link.weight = unreached;
  } else if (all_reduce<Sum<std::int64_t>>(comm, std::ssize(links), {}) <= longest_gathered_list) {
    rank_gathered(comm, links, head);
  } else {
    RulingSet(comm, links).rank_from(head);
  }
}

}  // namespace rankwise::treesum
