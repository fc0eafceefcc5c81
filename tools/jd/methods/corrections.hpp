// The Jacobi-Davidson correction (Sleijpen and Van der Vorst, "A Jacobi-Davidson iteration method for linear
// eigenvalue problems", 1996), with the block-diagonal part M of A - value B as the preconditioner:
//
//   t = w - v (u^H w) / (u^H v),  where u = Bx, M w = r and M v = u.
//
// Each Ritz value has its own M, and eight of them make a batch for the sparse QR. A GPU takes all at once.
#pragma once

#include "cuda/gpu.hpp"
#include "jd/methods/method.hpp"
#include "sparse/batched_qr.hpp"

namespace rankwise::jd {

/// The entries within blocks of `block_rows` rows, counted from `first_row` before the first of `rows`.
sparse::PencilRows block_diagonal_part(const sparse::PencilRows& rows, std::int64_t first_row,
                                       std::int64_t block_rows);

/// It keeps the pattern.
sparse::QrPlan plan_corrections(const sparse::Pattern& pattern);

class Corrections final : public Method {
 public:
  /// Blocks also end where a rank's rows do. Without a size, it takes the largest whose QR is cheap, and
  /// larger ones if it stalls.
  Corrections(Problem& problem, std::optional<std::int64_t> block_size, const cuda::Gpu* gpu);

  std::string_view name() const override { return "batched-qr"; }
  int patience() const override { return 100; }
  Extension extend(Pairs& pairs, const Demand& demand) override;

  std::int64_t block_size() const { return block_size_; }
  std::int64_t factorisations() const { return factorisations_; }

 private:
  double plan(std::int64_t block_size);
  void grow_blocks();
  double shift_for(const Pair& pair) const;
  void solve_in_lanes(std::span<const Pair> batch, dense::Vectors& w, dense::Vectors& v);
  void solve_on_gpu(std::span<const Pair> batch, dense::Vectors& w, dense::Vectors& v);
  dense::Vectors correct(const Pairs& pairs, std::span<const Pair> batch);

  Problem& problem_;
  const cuda::Gpu* gpu_;
  bool may_grow_;
  std::int64_t block_size_ = 0;
  sparse::PencilRows blocks_;
  std::optional<sparse::QrPlan> plan_;  ///< unless this rank has no rows
  std::optional<sparse::BatchedQr> qr_;
  std::unique_ptr<cuda::SystemSolver> on_gpu_;
  std::int64_t factorisations_ = 0;
};

}  // namespace rankwise::jd
