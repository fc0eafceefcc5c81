// How a running value crosses from rank to rank within a round. All functions here are collective. Each takes
// the lanes' values before the round, and leaves those after it on every rank.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rankwise/collectives.hpp"
#include "rankwise/scan.hpp"
#include "scan/kernel.hpp"

namespace rankwise::scan {

/// This rank's rows of one lane that have type `T`.
template <class T>
struct LanePart {
  std::vector<T*> columns;
  std::int64_t rows = 0;
  std::vector<std::int64_t> restarts;  ///< the rows that start afresh, ascending
};

template <class T>
using LaneValues = std::vector<LaneValue<T>>;

struct Overflow {
  std::int64_t row = 0;
  std::size_t lane = 0;
};

/// For exact operators: each rank folds its rows, the library scans the totals, and each rank scans its rows.
/// Returns this rank's first overflow, which is real only if no lower rank has one.
template <class T>
std::optional<Overflow> scan_by_totals(const Communicator& comm, const Kernel<T>& kernel,
                                       std::span<const LanePart<T>> parts, LaneValues<T>& values,
                                       Collective collective);

/// For float products and recurrences, whose totals can overflow or cancel where the serial loop does not.
/// The ranks take turns, so the result is the serial loop's to the bit. Reading and writing stay parallel.
void scan_in_turn(const Communicator& comm, const Kernel<double>& kernel,
                  std::span<const LanePart<double>> parts, LaneValues<double>& values);

}  // namespace rankwise::scan
