// The library's operators, run down the columns of one rank. Nothing here knows MPI.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "rankwise/partition.hpp"
#include "scan/settings.hpp"

namespace rankwise::scan {

/// A lane is the columns that are scanned as one: a single column, the two of an affine map, or the k^2 of a
/// matrix. Its running value is as wide as a row of it.
template <class T>
using LaneValue = std::vector<T>;

/// The start of each of a lane's columns.
template <class T>
using LaneColumns = std::span<T* const>;

template <class T>
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual LaneValue<T> identity() const = 0;

  /// Combines `rows` into `value`. Integers wrap, which keeps a total right modulo 2^64. So a carry made of
  /// such totals is exact whenever the true running value fits, even if the totals did not.
  virtual void fold(LaneValue<T>& value, LaneColumns<T> columns, Range rows) const = 0;

  /// Replaces `rows` with the running values from `value` on; an affine map leaves its result in the second
  /// column. Returns the row that overflows, or else the end of `rows`.
  virtual std::int64_t scan(LaneValue<T>& value, LaneColumns<T> columns, Range rows) const = 0;
};

/// `columns` is the number of all scanned columns. Residues are stored as the bits of a uint64.
std::unique_ptr<Kernel<std::int64_t>> make_integer_kernel(const Settings& settings, std::size_t columns);

/// Null for the operations that have no float form.
std::unique_ptr<Kernel<double>> make_real_kernel(const Settings& settings, std::size_t columns);

/// The k of a lane of k^2 columns, rounded down.
std::size_t matrix_order(std::size_t columns);

}  // namespace rankwise::scan
