#include "align/driver/plan.hpp"

#include <algorithm>
#include <numeric>

namespace rankwise::align {
namespace {

constexpr double tolerated_excess = 1.03;
constexpr double cost_of_splitting = 1.1;

bool is_alone_above(const Parcel& parcel, double cost) {
  return parcel.pair_count == 1 && parcel.cost >= cost;
}

}  // namespace

double fair_load(double total, int ranks, const Limits& limits) {
  return tolerated_excess * total / ranks + limits.negligible;
}

std::vector<int> plan_parcels(std::span<const Parcel> parcels, int ranks, const Limits& limits) {
  std::vector<std::size_t> order(parcels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return parcels[i].cost; });
  double total = 0;
  for (const Parcel& parcel : parcels) total += parcel.cost;

  std::vector<int> plan(parcels.size());
  std::vector<double> loads(ranks);
  for (const std::size_t i : order) {
    const Parcel& parcel = parcels[i];
    const double limit = fair_load(total, ranks, limits);
    int rank = parcel.home;
    if (loads[rank] + parcel.cost > limit)
      rank = static_cast<int>(std::ranges::min_element(loads) - loads.begin());
    const bool overflows = loads[rank] + parcel.cost > cost_of_splitting * limit;
    if (is_alone_above(parcel, overflows ? limits.splittable : limits.always_split)) {
      plan[i] = all_ranks;
      total -= parcel.cost;
    } else {
      plan[i] = rank;
      loads[rank] += parcel.cost;
    }
  }
  return plan;
}

}  // namespace rankwise::align
