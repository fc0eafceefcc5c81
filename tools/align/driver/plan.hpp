// Which rank aligns what. This is Graham's longest-first rule ("Bounds on multiprocessing timing anomalies",
// 1969), changed to leave work where it is if it fits, and to split what fits nowhere.
#pragma once

#include <span>
#include <vector>

namespace rankwise::align {

/// Costs are in cells of the score matrix.
struct Limits {
  double negligible = 1 << 21;      ///< not worth a message
  double splittable = 1 << 25;      ///< a smaller pair gains nothing from all ranks working on it
  double always_split = 1LL << 34;  ///< a pair this long reports progress, and spreads its memory
};

/// Consecutive pairs of one rank. Only a parcel of one pair can be split.
struct Parcel {
  int home = 0;
  int first_pair = 0;
  int pair_count = 0;
  double cost = 0;
};

constexpr int all_ranks = -1;

/// The most that a rank may be given, when `total` is shared by `ranks`.
double fair_load(double total, int ranks, const Limits& limits);

/// For each parcel, the rank that is to align it, or `all_ranks`.
std::vector<int> plan_parcels(std::span<const Parcel> parcels, int ranks, const Limits& limits);

}  // namespace rankwise::align
