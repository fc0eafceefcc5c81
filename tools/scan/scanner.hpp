// The scan of a table that arrives in rounds. A lane is exact for as long as it holds integers, and goes on
// in float64 from its first decimal. No result depends on the rank count or on where rounds and ranks are
// cut.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "io/table/batch.hpp"
#include "scan/block_sum.hpp"
#include "scan/carry.hpp"
#include "scan/seams.hpp"

namespace rankwise::scan {

class Scanner {
 public:
  /// The message for an overflow at a row of this rank, in the lane that starts at this column.
  using DescribeOverflow = std::function<std::string(std::size_t row, std::size_t column, bool is_real)>;

  /// Collective. `columns` is at least one, and suits the operation.
  Scanner(const Communicator& comm, const Settings& settings, std::size_t columns);

  /// Collective. Replaces this rank's rows of the next round with their results, or throws the first overflow
  /// on all ranks. `keys` is null in every round or in none.
  ///
  /// A reverse scan takes its rounds last to first, and no column of it may mix integers and reals.
  void scan(std::span<NumberColumn> columns, const TextColumn* keys, const DescribeOverflow& describe,
            bool are_known_finite = false);

 private:
  /// What all ranks hold in a round.
  struct Census {
    std::int64_t rows = 0;
    std::vector<std::uint8_t> types;  ///< for each lane, a set of the bits below

    auto fields() { return std::tie(rows, types); }
  };
  static constexpr std::uint8_t has_integers = 1;
  static constexpr std::uint8_t has_reals = 2;
  static constexpr std::int64_t no_row = INT64_MAX;

  std::vector<std::int64_t> join_to_earlier_rows(std::span<NumberColumn> columns, const TextColumn* keys);
  Census take_census(std::span<const NumberColumn> columns);
  void turn_real(const Census& census);
  void scan_reals(std::span<const LanePart<double>> parts, std::span<const NumberColumn> columns,
                  bool has_keys);
  std::int64_t first_non_finite_row(std::span<const NumberColumn> columns, std::size_t lane) const;
  void note_infinite_inputs(std::span<const NumberColumn> columns);
  std::optional<Overflow> find_real_overflow(std::span<const NumberColumn> columns, bool restarts) const;
  void reverse_rows(std::span<NumberColumn> columns) const;

  template <class T>
  std::vector<LanePart<T>> parts_of(std::span<NumberColumn> columns, Buffer<T> NumberColumn::* part,
                                    std::span<const std::int64_t> restarts) const;

  std::optional<Communicator> reversed_;
  const Communicator& comm_;  ///< in the order of the scan
  Settings settings_;
  std::unique_ptr<Kernel<std::int64_t>> integer_kernel_;
  std::unique_ptr<Kernel<double>> real_kernel_;
  std::size_t lane_width_;

  EdgeRow last_row_;
  std::int64_t first_row_ = 0;  ///< of this rank in this round
  std::int64_t rows_so_far_ = 0;
  std::vector<std::uint8_t> types_so_far_;
  std::vector<std::int64_t> infinite_from_;  ///< each lane's first row with an infinite input
  LaneValues<std::int64_t> integer_values_;
  LaneValues<double> real_values_;
  std::vector<BlockSum> block_sums_;
  std::vector<BlockSum::State> block_states_;
};

}  // namespace rankwise::scan
