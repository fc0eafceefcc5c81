#include "jd/methods/corrections.hpp"

#include "rankwise/collectives.hpp"

namespace rankwise::jd {

using dense::strip_width;
using dense::Vectors;

namespace {

/// Near singularity is the aim. Where a block is exactly singular, it is not preconditioned.
double preconditioned(double given, double solved) { return std::abs(solved) < 1e100 ? solved : given; }

/// Returns the end.
double* write_shifted(const sparse::PencilRows& rows, std::span<const double> shifts, double* to) {
  for (std::int64_t row = 0; row < rows.pattern.rows(); ++row) {
    for (std::int64_t at = rows.pattern.starts[row]; at < rows.pattern.starts[row + 1]; ++at) {
      for (const double shift : shifts) *to++ = rows.shifted(row, at, shift);
    }
  }
  return to;
}

}  // namespace

sparse::PencilRows block_diagonal_part(const sparse::PencilRows& rows, std::int64_t first_row,
                                       std::int64_t block_rows) {
  const sparse::Pattern& pattern = rows.pattern;
  sparse::PencilRows part{{pattern.rows()}};
  for (std::int64_t row = 0; row < pattern.rows(); ++row) {
    const std::int64_t start = row - (first_row + row) % block_rows;
    for (std::int64_t at = pattern.starts[row]; at < pattern.starts[row + 1]; ++at) {
      if (Range{start, start + block_rows}.contains(pattern.indices[at]))
        part.copy_entry(rows, at, pattern.indices[at]);
    }
    part.pattern.end_row();
  }
  return part;
}

sparse::QrPlan plan_corrections(const sparse::Pattern& pattern) {
  constexpr double dissect_above = 300;
  return {pattern, sparse::find_supernodes(pattern, sparse::Factor::qr, dissect_above), 2};
}

Corrections::Corrections(Problem& problem, std::optional<std::int64_t> block_size, const cuda::Gpu* gpu)
    : problem_(problem), gpu_(gpu), may_grow_(!block_size) {
  if (!block_size) {
    // Larger blocks take fewer iterations, and an ill-conditioned matrix needs to be whole.
    const double affordable = std::max(1000 * static_cast<double>(problem.pencil().entries()), 4e8);
    block_size = 64;
    while (*block_size < problem.space().dimension() && plan(2 * *block_size) <= affordable) *block_size *= 2;
  }
  plan(*block_size);
}

/// Returns the flops of all ranks.
double Corrections::plan(std::int64_t block_size) {
  const sparse::Pencil& pencil = problem_.pencil();
  block_size_ = std::min(block_size, problem_.space().dimension());
  qr_.reset();
  on_gpu_.reset();
  agree(problem_.comm(), [&] {
    blocks_ =
        block_diagonal_part(pencil.inner(), pencil.rows().begin, block_size_ * (pencil.is_complex() ? 2 : 1));
    if (!pencil.rows().empty()) plan_.emplace(plan_corrections(blocks_.pattern));
  });
  return all_reduce(problem_.comm(), plan_ ? plan_->flops : 0, Sum<double>{});
}

/// Doubles the blocks, unless their factors would not fit.
void Corrections::grow_blocks() {
  const std::int64_t size = block_size_;
  plan(2 * size);
  const double bytes =
      plan_ && gpu_ == nullptr ? sparse::BatchedQr::bytes_needed(*plan_, /*is_complex=*/false) : 0;
  const bool overfills_gpu = plan_ && gpu_ != nullptr && !gpu_->has_room_for(*plan_);
  const bool is_too_large =
      on_any_rank(problem_.comm(), problem_.room_for_vectors(2 * bytes) == 0 || overfills_gpu);
  if (is_too_large) plan(size);
  may_grow_ = !is_too_large && block_size_ < problem_.space().dimension();
}

/// The value itself would draw a poor pair to whatever eigenvalue is next to it. So it moves towards the
/// target by its error.
double Corrections::shift_for(const Pair& pair) const {
  // A round target may well make a block singular.
  const double target = std::max(problem_.goal().target, problem_.lower_bound()) - 0.01 * pair.error();
  return std::clamp(target, pair.value - pair.error(), pair.value + pair.error());
}

void Corrections::solve_in_lanes(std::span<const Pair> batch, Vectors& w, Vectors& v) {
  std::array<double, strip_width> shifts{};
  for (std::size_t lane = 0; lane < shifts.size(); ++lane)
    shifts[lane] = shift_for(batch[std::min(lane, batch.size() - 1)]);
  write_shifted(blocks_, shifts, qr_->values());
  const std::int64_t numbers = blocks_.pattern.rows() * strip_width;
  const std::array sides{w.column(0), v.column(0)};
  for (int side = 0; side < 2; ++side) std::copy_n(sides[side], numbers, qr_->side(side));
  qr_->solve();
  for (int side = 0; side < 2; ++side)
    std::transform(sides[side], sides[side] + numbers, qr_->solution(side), sides[side], preconditioned);
}

void Corrections::solve_on_gpu(std::span<const Pair> batch, Vectors& w, Vectors& v) {
  if (!on_gpu_) on_gpu_ = gpu_->system_solver(*plan_, /*is_complex=*/false);
  const std::int64_t rows = blocks_.pattern.rows();
  const auto for_each_number = [&](auto visit) {
    for (std::int64_t side = 0; side < 2 * w.count; ++side) {
      double* const column = (side % 2 == 0 ? w : v).column(side / 2);
      for (std::int64_t row = 0; row < rows; ++row) visit(column[row * strip_width], side * rows + row);
    }
  };
  LargeArray<double> values(batch.size() * blocks_.pattern.entries());
  LargeArray<double> sides(batch.size() * 2 * rows);
  std::vector<double> estimates(batch.size());
  double* next = values.data();
  for (const Pair& pair : batch) next = write_shifted(blocks_, std::array{shift_for(pair)}, next);
  for_each_number([&](double given, std::int64_t at) { sides.data()[at] = given; });
  on_gpu_->solve({values, sides, /*solutions=*/sides, estimates}, 0);
  for_each_number(
      [&](double& number, std::int64_t at) { number = preconditioned(number, sides.data()[at]); });
}

Vectors Corrections::correct(const Pairs& pairs, std::span<const Pair> batch) {
  dense::VectorSpace& space = problem_.space();
  const std::vector<std::int64_t> columns = columns_where(batch, [](const Pair&) { return true; });
  const Vectors u = problem_.pencil().times_b(space.select(pairs.vectors, columns));
  Vectors w = space.select(pairs.residuals, columns);
  Vectors v = space.copy(u);
  if (gpu_ != nullptr) {
    agree(problem_.comm(), [&] {
      if (plan_) solve_on_gpu(batch, w, v);
    });
  } else if (qr_) {
    solve_in_lanes(batch, w, v);
  }
  factorisations_ += std::ssize(batch);

  const dense::Coefficients along_w = space.inner_products(u, w);
  const dense::Coefficients along_v = space.inner_products(u, v);
  dense::Coefficients weights(w.count, w.count);
  for (std::int64_t j = 0; j < w.count; ++j)
    weights(j, j) = std::abs(along_v(j, j)) > 1e-30 ? -along_w(j, j) / along_v(j, j) : 0;
  space.add_combination(v, weights, w);
  return w;
}

Extension Corrections::extend(Pairs& pairs, const Demand& demand) {
  if (pairs.size() < demand.wanted)
    return with_random_vectors(problem_, pairs,
                               round_up(3 * (demand.wanted - pairs.size()) / 2 + strip_width, strip_width));
  if (may_grow_ && demand.stalls % 8 == 7) grow_blocks();
  agree(problem_.comm(), [&] {
    if (plan_ && !qr_ && gpu_ == nullptr) qr_.emplace(*plan_, /*is_complex=*/false);
  });
  std::vector<Pair> open;
  std::ranges::copy_if(pairs.list, std::back_inserter(open), is_open);
  const std::int64_t wanted = std::ranges::count_if(pairs.first(demand.wanted), is_open);
  // In a multiple eigenvalue, the pairs that are not wanted mix with those that are.
  if (demand.stalls < 2) open.resize(std::min(round_up(wanted + 2, strip_width), std::ssize(open)));
  Extension extension{{}, /*replaces=*/false};
  const std::size_t step = gpu_ != nullptr ? open.size() : strip_width;
  for (std::size_t first = 0; first < open.size(); first += step)
    problem_.space().append(
        extension.vectors,
        correct(pairs, std::span(open).subspan(first, std::min(step, open.size() - first))));
  return extension;
}

}  // namespace rankwise::jd
