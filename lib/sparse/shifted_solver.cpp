#include "sparse/shifted_solver.hpp"

#include "job/memory.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/messages.hpp"

namespace rankwise::sparse {
namespace {

using dense::strip_width;

/// METIS takes about as long for each entry as this many flops of three factorisations, of which it saves
/// half.
constexpr double dissect_above = 25'000;

ShiftedSolver::Forecast forecast_for(const Supernodes& supernodes, int ranks, const Memory& memory) {
  constexpr double bytes_in_ldl = 10;  // for each entry, with the zeros that fill out supernodes
  constexpr double bytes_in_mumps = 20;
  ShiftedSolver::Forecast forecast{supernodes.entries, supernodes.flops};
  forecast.fits_one_rank = bytes_in_ldl * forecast.entries < 0.6 * memory.of_node;
  const bool fits_spread = bytes_in_mumps * forecast.entries < 0.6 * memory.of_rank * ranks;
  forecast.fits = forecast.fits_one_rank || fits_spread;
  forecast.is_spread = fits_spread && (!forecast.fits_one_rank || (ranks >= 4 && forecast.flops > 1e11));
  return forecast;
}

}  // namespace

ShiftedSolver::ShiftedSolver(Pencil& pencil)
    : pencil_(pencil),
      gathered_(pencil.comm().size() > 1 ? pencil.gather_rows() : PencilRows()),
      whole_(pencil.comm().size() > 1 ? gathered_ : pencil.inner()),
      ranges_(all_gather(pencil.comm(), pencil.rows())) {
  const Memory memory = find_memory(pencil.comm());
  forecast_ = on_root(pencil.comm(), [&] {
    supernodes_ = find_supernodes(whole_.pattern, Factor::ldl, dissect_above);
    return forecast_for(supernodes_, pencil.comm().size(), memory);
  });
  if (forecast_.is_spread || !forecast_.fits) gathered_ = {};
}

std::optional<std::int64_t> ShiftedSolver::factor(double shift, bool may_pivot) {
  if (!forecast_.fits)
    throw failure("the factor does not fit in memory; use more nodes, or --method chebyshev");
  ++factorisations_;
  std::optional<std::int64_t> negatives;
  if (!forecast_.is_spread) {
    negatives = on_root(pencil_.comm(), [&] {
      if (!ldl_) ldl_.emplace(whole_, supernodes_);
      return ldl_->factor(shift);
    });
  }
  is_in_mumps_ = forecast_.is_spread || (!negatives && may_pivot);
  if (is_in_mumps_) {
    ldl_.reset();
    if (!mumps_) mumps_.emplace(pencil_, supernodes_.order);
    negatives = mumps_->factor(shift);
  }
  shift_ = negatives ? std::optional(shift) : std::nullopt;
  if (negatives && pencil_.is_complex()) *negatives /= 2;
  return negatives;
}

void ShiftedSolver::solve_whole(double* strip) {
  if (is_in_mumps_) {
    mumps_->solve(strip);
  } else if (ldl_) {
    ldl_->solve(strip);
  }
}

void ShiftedSolver::solve(dense::VectorsView vectors) {
  const Communicator& comm = pencil_.comm();

  if (comm.is_root() && comm.size() > 1) whole_strip_.resize(pencil_.order() * strip_width);
  for (const dense::Strip& strip : vectors.strips) {
    if (comm.size() == 1) {
      solve_whole(strip.get());
      continue;
    }
    const std::span own(strip.get(), pencil_.rows().size() * strip_width);
    const auto part_of = [&](int rank) {
      return std::span(whole_strip_)
          .subspan(ranges_[rank].begin * strip_width, ranges_[rank].size() * strip_width);
    };
    if (!comm.is_root()) {
      send_bytes(comm, 0, std::as_bytes(own));
      solve_whole(nullptr);
      receive_into(comm, 0, std::as_writable_bytes(own));
      continue;
    }
    std::ranges::copy(own, whole_strip_.begin());
    for (int rank = 1; rank < comm.size(); ++rank)
      receive_into(comm, rank, std::as_writable_bytes(part_of(rank)));
    solve_whole(whole_strip_.data());
    for (int rank = 1; rank < comm.size(); ++rank) send_bytes(comm, rank, std::as_bytes(part_of(rank)));
    std::ranges::copy(part_of(0), own.begin());
  }
}

}  // namespace rankwise::sparse
