#include "scan/scanner.hpp"

#include <algorithm>
#include <cmath>

#include "io/table/vector_checks.hpp"
#include "rankwise/error.hpp"

namespace rankwise::scan {
namespace {

/// Makes all columns of a lane turn real at the same row.
void align_types(std::span<NumberColumn> lane) {
  std::size_t integer_rows = lane.front().integers.size();
  for (const NumberColumn& column : lane) integer_rows = std::min(integer_rows, column.integers.size());
  for (NumberColumn& column : lane) column.make_real(integer_rows);
}

void transpose(std::span<NumberColumn> matrix) {
  const std::size_t order = matrix_order(matrix.size());
  for (std::size_t i = 0; i < order; ++i) {
    for (std::size_t j = 0; j < i; ++j) std::swap(matrix[i * order + j], matrix[j * order + i]);
  }
}

}  // namespace

Scanner::Scanner(const Communicator& comm, const Settings& settings, std::size_t columns)
    : reversed_(settings.reverse ? std::optional(comm.reversed()) : std::nullopt),
      comm_(reversed_ ? *reversed_ : comm),
      settings_(settings),
      integer_kernel_(make_integer_kernel(settings, columns)),
      real_kernel_(make_real_kernel(settings, columns)),
      lane_width_(integer_kernel_->identity().size()),
      types_so_far_(columns / lane_width_),
      infinite_from_(columns / lane_width_, no_row),
      integer_values_(columns / lane_width_, integer_kernel_->identity()),
      real_values_(columns / lane_width_,
                   real_kernel_ ? real_kernel_->identity() : LaneValue<double>(lane_width_)),
      block_sums_(columns),
      block_states_(columns) {}

void Scanner::scan(std::span<NumberColumn> columns, const TextColumn* keys, const DescribeOverflow& describe,
                   bool are_known_finite) {
  for (std::size_t first = 0; first < columns.size(); first += lane_width_) {
    align_types(columns.subspan(first, lane_width_));
  }
  if (settings_.reverse) reverse_rows(columns);
  const std::vector<std::int64_t> restarts = join_to_earlier_rows(columns, keys);
  const Census census = take_census(columns);
  const auto any_lane = [&](std::uint8_t type) {
    return std::ranges::any_of(census.types, [&](std::uint8_t types) { return (types & type) != 0; });
  };

  const auto error_for = [&](const std::optional<Overflow>& overflow, bool is_real) -> std::optional<Error> {
    if (!overflow) return {};
    const std::size_t row = settings_.reverse ? columns.front().size() - 1 - overflow->row : overflow->row;
    return bad_input(describe(row, overflow->lane * lane_width_, is_real));
  };

  if (any_lane(has_integers)) {
    const auto parts = parts_of(columns, &NumberColumn::integers, restarts);
    const std::optional<Overflow> overflow =
        scan_by_totals<std::int64_t>(comm_, *integer_kernel_, parts, integer_values_, settings_.collective);
    throw_if_any(comm_, error_for(overflow, /*is_real=*/false));
  }
  turn_real(census);
  if (any_lane(has_reals)) {
    note_infinite_inputs(are_known_finite ? columns.first(0) : columns);
    scan_reals(parts_of(columns, &NumberColumn::reals, restarts), columns, keys != nullptr);
    throw_if_any(comm_, error_for(find_real_overflow(columns, !restarts.empty()), /*is_real=*/true));
  }
  if (settings_.reverse) reverse_rows(columns);
}

/// Returns the rows that restart, and prepares the columns for an exclusive scan.
std::vector<std::int64_t> Scanner::join_to_earlier_rows(std::span<NumberColumn> columns,
                                                        const TextColumn* keys) {
  if (keys == nullptr && !settings_.exclusive) return {};
  const Keys ordered_keys{keys, settings_.reverse};
  const EdgeRow before = exchange_edges(comm_, columns, ordered_keys, last_row_);
  std::vector<std::int64_t> restarts = find_restarts(ordered_keys, before);
  if (!settings_.exclusive) return restarts;

  const LaneValue<std::int64_t> integer_identity = integer_kernel_->identity();
  const LaneValue<double> real_identity =
      real_kernel_ ? real_kernel_->identity() : LaneValue<double>(lane_width_);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    shift_down(columns[column], before.exists ? &before.cells[column] : nullptr, restarts,
               integer_identity[column % lane_width_], real_identity[column % lane_width_]);
  }
  return restarts;
}

Scanner::Census Scanner::take_census(std::span<const NumberColumn> columns) {
  Census own{static_cast<std::int64_t>(columns.front().size()), {}};
  for (std::size_t first = 0; first < columns.size(); first += lane_width_) {
    own.types.push_back((columns[first].integers.empty() ? 0 : has_integers) |
                        (columns[first].reals.empty() ? 0 : has_reals));
  }
  const std::vector<Census> ranks = all_gather(comm_, own);
  const Elementwise<BitOr<std::uint8_t>> unite{own.types.size()};
  Census all{0, unite.identity()};
  for (int rank = 0; rank < comm_.size(); ++rank) {
    if (rank == comm_.rank()) first_row_ = rows_so_far_ + all.rows;
    all = {all.rows + ranks[rank].rows, unite(std::move(all.types), ranks[rank].types)};
  }
  rows_so_far_ += all.rows;
  return all;
}

/// Hands the exact value of each lane whose first reals have come over to float64.
void Scanner::turn_real(const Census& census) {
  for (std::size_t lane = 0; lane < census.types.size(); ++lane) {
    const std::uint8_t before = std::exchange(types_so_far_[lane], types_so_far_[lane] | census.types[lane]);
    if ((before & has_reals) != 0 || types_so_far_[lane] != (has_integers | has_reals)) continue;
    real_values_[lane].assign(integer_values_[lane].begin(), integer_values_[lane].end());
    block_states_[lane].base = real_values_[lane].front();
  }
}

std::int64_t Scanner::first_non_finite_row(std::span<const NumberColumn> columns, std::size_t lane) const {
  std::int64_t first = no_row;
  for (const NumberColumn& column : columns.subspan(lane * lane_width_, lane_width_)) {
    const std::size_t row = column.integers.size() + find_non_finite(column.reals);
    if (row < column.size()) first = std::min(first, first_row_ + static_cast<std::int64_t>(row));
  }
  return first;
}

void Scanner::note_infinite_inputs(std::span<const NumberColumn> columns) {
  for (std::size_t lane = 0; lane < columns.size() / lane_width_; ++lane) {
    infinite_from_[lane] = std::min(infinite_from_[lane], first_non_finite_row(columns, lane));
  }
  infinite_from_ = all_reduce(comm_, infinite_from_, Elementwise<Min<std::int64_t>>{infinite_from_.size()});
}

/// A result that is not finite is an overflow, unless the input had an infinity by then.
std::optional<Overflow> Scanner::find_real_overflow(std::span<const NumberColumn> columns,
                                                    bool restarts) const {
  // Without a restart, it would last to the end.
  const auto ends_finite = [](const NumberColumn& column) {
    return column.reals.empty() || std::isfinite(column.reals.back());
  };
  if (!restarts && std::ranges::all_of(columns, ends_finite)) return {};
  std::optional<Overflow> first;
  for (std::size_t lane = 0; lane < infinite_from_.size() && !is_min_or_max(settings_.operation); ++lane) {
    const std::int64_t row = first_non_finite_row(columns, lane);
    if (row < infinite_from_[lane] && (!first || row - first_row_ < first->row))
      first = {row - first_row_, lane};
  }
  return first;
}

void Scanner::scan_reals(std::span<const LanePart<double>> parts, std::span<const NumberColumn> columns,
                         bool has_keys) {
  if (is_min_or_max(settings_.operation)) {
    scan_by_totals(comm_, *real_kernel_, parts, real_values_, settings_.collective);
  } else if (settings_.operation != Operation::sum || has_keys) {
    scan_in_turn(comm_, *real_kernel_, parts, real_values_);
  } else {
    for (std::size_t lane = 0; lane < parts.size(); ++lane) {
      const std::span values(parts[lane].columns.front(), parts[lane].rows);
      block_sums_[lane].prepare(values, first_row_ + std::ssize(columns[lane].integers));
    }
    relay(comm_, block_states_, [&] {
      for (std::size_t lane = 0; lane < parts.size(); ++lane) block_sums_[lane].carry(block_states_[lane]);
    });
    for (BlockSum& sum : block_sums_) sum.finish();
  }
}

/// Its own inverse. Transposing keeps earlier rows on the left, as (AB)' = B'A'.
void Scanner::reverse_rows(std::span<NumberColumn> columns) const {
  for (NumberColumn& column : columns) {
    std::ranges::reverse(column.integers);
    std::ranges::reverse(column.reals);
  }
  if (settings_.operation == Operation::matmul) transpose(columns);
}

template <class T>
std::vector<LanePart<T>> Scanner::parts_of(std::span<NumberColumn> columns, Buffer<T> NumberColumn::* part,
                                           std::span<const std::int64_t> restarts) const {
  std::vector<LanePart<T>> parts(columns.size() / lane_width_);
  for (std::size_t lane = 0; lane < parts.size(); ++lane) {
    const std::span<NumberColumn> own = columns.subspan(lane * lane_width_, lane_width_);
    for (NumberColumn& column : own) parts[lane].columns.push_back((column.*part).data());
    parts[lane].rows = std::ssize(own.front().*part);
    const std::int64_t first = std::is_same_v<T, double> ? std::ssize(own.front().integers) : 0;
    for (const std::int64_t row : restarts) {
      if (Range{first, first + parts[lane].rows}.contains(row)) parts[lane].restarts.push_back(row - first);
    }
  }
  return parts;
}

}  // namespace rankwise::scan
