#include "align/driver/dealer.hpp"

#include <algorithm>

#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"

namespace rankwise::align {
namespace {

constexpr int parcels_per_rank = 32;

/// The cells, and a margin that stands for the work on each letter and each pair.
double cost_of(Pair pair) {
  constexpr double margin = 32;
  return (static_cast<double>(pair.query.size()) + margin) *
         (static_cast<double>(pair.target.size()) + margin);
}

struct Load {
  double total = 0;
  double largest = 0;
};

/// Pairs that travel. A sequence that neighbours share is sent once, and is one view again on arrival.
class Shipment {
 public:
  void add(Pair pair) {
    const auto place = [&](std::string_view letters, std::string_view previous, Range Places::* side) {
      if (!places_.empty() && letters.data() == previous.data() && letters.size() == previous.size())
        return places_.back().*side;
      return Range{std::ssize(letters_), std::ssize(letters_.append(letters))};
    };
    places_.push_back(
        {place(pair.query, last_.query, &Places::query), place(pair.target, last_.target, &Places::target)});
    last_ = pair;
  }

  void append_pairs_to(std::vector<Pair>& pairs) const {
    const auto view = [&](Range range) {
      return std::string_view(letters_).substr(range.begin, range.size());
    };
    for (const auto& [query, target] : places_) pairs.push_back({view(query), view(target)});
  }

  std::ptrdiff_t size() const { return std::ssize(places_); }
  auto fields() { return std::tie(letters_, places_); }

 private:
  struct Places {
    Range query;
    Range target;
  };

  std::string letters_;
  std::vector<Places> places_;
  Pair last_;
};

}  // namespace

std::span<const Alignment> Dealer::align(std::span<const Pair> pairs, Detail detail) {
  results_.resize(std::max(results_.size(), pairs.size()));
  Load own;
  for (const Pair pair : pairs) own = {own.total + cost_of(pair), std::max(own.largest, cost_of(pair))};
  double total = 0;
  Load worst;
  for (const Load load : all_gather(comm_, own)) {
    total += load.total;
    worst = {std::max(worst.total, load.total), std::max(worst.largest, load.largest)};
  }
  const bool by_scan = algorithm_ == Algorithm::scan;
  if (!by_scan && worst.total <= fair_load(total, comm_.size(), limits_) &&
      worst.largest < limits_.always_split) {
    align_here(pairs, detail, results_);
    return std::span(results_).first(pairs.size());
  }

  std::vector<Parcel> parcels;
  const double parcel_cost =
      by_scan ? 0 : std::min(total / comm_.size() / parcels_per_rank, limits_.always_split);
  for (const auto& more : all_gather(comm_, wrap(pairs, parcel_cost))) {
    parcels.insert(parcels.end(), more.begin(), more.end());
  }
  const std::vector<int> plan =
      by_scan ? std::vector(parcels.size(), all_ranks) : plan_parcels(parcels, comm_.size(), limits_);
  align_dealt(pairs, detail, parcels, plan);
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    if (plan[i] == all_ranks) align_jointly(pairs, detail, parcels[i]);
  }
  return std::span(results_).first(pairs.size());
}

std::vector<Parcel> Dealer::wrap(std::span<const Pair> pairs, double parcel_cost) const {
  std::vector<Parcel> parcels;
  for (int i = 0; i < std::ssize(pairs); ++i) {
    const double cost = cost_of(pairs[i]);
    if (parcels.empty() || parcels.back().cost + cost > parcel_cost) parcels.push_back({comm_.rank(), i});
    ++parcels.back().pair_count;
    parcels.back().cost += cost;
  }
  return parcels;
}

void Dealer::align_here(std::span<const Pair> pairs, Detail detail, std::vector<Alignment>& results) {
  agree(comm_, [&] {
    results.resize(std::max(results.size(), pairs.size()));
    aligner_.align(pairs, detail, std::span(results).first(pairs.size()));
  });
}

/// The pairs that stay and those that arrive go to the aligner as one batch.
void Dealer::align_dealt(std::span<const Pair> pairs, Detail detail, std::span<const Parcel> parcels,
                         std::span<const int> plan) {
  std::vector<std::vector<int>> dealt_to(comm_.size());
  std::vector<Shipment> outgoing(comm_.size());
  std::vector<Pair> batch;
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    const Parcel& parcel = parcels[i];
    if (parcel.home != comm_.rank() || plan[i] == all_ranks) continue;
    for (int index = parcel.first_pair; index < parcel.first_pair + parcel.pair_count; ++index) {
      dealt_to[plan[i]].push_back(index);
      plan[i] == comm_.rank() ? batch.push_back(pairs[index]) : outgoing[plan[i]].add(pairs[index]);
    }
  }
  const std::vector<Shipment> incoming = all_to_all(comm_, std::move(outgoing));
  for (const Shipment& shipment : incoming) shipment.append_pairs_to(batch);
  align_here(batch, detail, dealt_results_);

  auto next = dealt_results_.begin();
  for (const int index : dealt_to[comm_.rank()]) std::swap(results_[index], *next++);
  std::vector<std::vector<Alignment>> replies;
  for (const Shipment& shipment : incoming) {
    replies.emplace_back(next, next + shipment.size());
    next += shipment.size();
  }
  replies = all_to_all(comm_, std::move(replies));
  for (int rank = 0; rank < comm_.size(); ++rank) {
    for (std::size_t i = 0; i < replies[rank].size(); ++i)
      results_[dealt_to[rank][i]] = std::move(replies[rank][i]);
  }
}

void Dealer::align_jointly(std::span<const Pair> pairs, Detail detail, const Parcel& parcel) {
  const bool at_home = parcel.home == comm_.rank();
  Shipment shipment;
  if (at_home) shipment.add(pairs[parcel.first_pair]);
  broadcast(comm_, shipment, parcel.home);
  std::vector<Pair> pair;
  shipment.append_pairs_to(pair);
  Alignment result = algorithm_ == Algorithm::scan ? aligner_.align_by_scan(comm_, job_, pair[0], detail)
                                                   : aligner_.align_together(comm_, job_, pair[0], detail);
  if (at_home) results_[parcel.first_pair] = std::move(result);
  job_.count("split_pairs", at_home ? 1 : 0);
}

}  // namespace rankwise::align
