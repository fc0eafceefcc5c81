#include "scan/carry.hpp"

#include "rankwise/scan.hpp"

namespace rankwise::scan {
namespace {

/// A kernel as an operator of the library.
template <class T>
struct LaneOperator {
  using Value = LaneValue<T>;
  static constexpr bool fixed_size = true;

  Value identity() const { return kernel->identity(); }
  Value operator()(Value earlier, Value later) const {
    std::vector<T*> row;
    for (T& cell : later) row.push_back(&cell);
    kernel->fold(earlier, row, {0, 1});
    return earlier;
  }

  const Kernel<T>* kernel;
};

/// Returns the row that overflows, or else the number of rows.
template <class T>
std::int64_t scan_segments(const Kernel<T>& kernel, const LanePart<T>& part, LaneValue<T>& value) {
  const LaneValue<T> identity = part.restarts.empty() ? LaneValue<T>() : kernel.identity();
  std::int64_t row = 0;
  for (const std::int64_t restart : part.restarts) {
    row = kernel.scan(value, part.columns, {row, restart});
    if (row < restart) return row;
    value = identity;
  }
  return kernel.scan(value, part.columns, {row, part.rows});
}

/// The lanes' values before this rank's rows. Rank 0 puts those before the round into its totals.
template <class T>
LaneValues<T> carries_of(const Communicator& comm, const Kernel<T>& kernel,
                         std::span<const LanePart<T>> parts, LaneValues<T> values, Collective collective) {
  const Elementwise<Segmented<LaneOperator<T>>> op{parts.size(), {{&kernel}}};
  auto totals = op.identity();
  const bool anyone_needs_totals = comm.rank() + 1 < comm.size();
  for (std::size_t lane = 0; anyone_needs_totals && lane < parts.size(); ++lane) {
    const LanePart<T>& part = parts[lane];
    auto& [total, restarts] = totals[lane];
    restarts = !part.restarts.empty();
    if (comm.is_root() && !restarts) total = values[lane];
    kernel.fold(total, part.columns, {restarts ? part.restarts.back() : 0, part.rows});
  }
  auto carries = exclusive_scan(comm, totals, op, collective);
  for (std::size_t lane = 0; !comm.is_root() && lane < parts.size(); ++lane) {
    values[lane] = std::move(carries[lane].value);
  }
  return values;
}

}  // namespace

template <class T>
std::optional<Overflow> scan_by_totals(const Communicator& comm, const Kernel<T>& kernel,
                                       std::span<const LanePart<T>> parts, LaneValues<T>& values,
                                       Collective collective) {
  values = carries_of(comm, kernel, parts, std::move(values), collective);
  std::optional<Overflow> first;
  for (std::size_t lane = 0; lane < parts.size(); ++lane) {
    const std::int64_t row = scan_segments(kernel, parts[lane], values[lane]);
    if (row < parts[lane].rows && (!first || row < first->row)) first = {row, lane};
  }
  broadcast(comm, values, comm.size() - 1);
  return first;
}

template std::optional<Overflow> scan_by_totals(const Communicator&, const Kernel<std::int64_t>&,
                                                std::span<const LanePart<std::int64_t>>,
                                                LaneValues<std::int64_t>&, Collective);
template std::optional<Overflow> scan_by_totals(const Communicator&, const Kernel<double>&,
                                                std::span<const LanePart<double>>, LaneValues<double>&,
                                                Collective);

void scan_in_turn(const Communicator& comm, const Kernel<double>& kernel,
                  std::span<const LanePart<double>> parts, LaneValues<double>& values) {
  relay(comm, values, [&] {
    for (std::size_t lane = 0; lane < parts.size(); ++lane) scan_segments(kernel, parts[lane], values[lane]);
  });
}

}  // namespace rankwise::scan
