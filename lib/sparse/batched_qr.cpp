#include "sparse/batched_qr.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sparse/batched_qr.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dense/line-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rankwise::sparse::HWY_NAMESPACE {

using Real = dense::HWY_NAMESPACE::Line<double>;

#define RANKWISE_INLINE HWY_INLINE
#include "sparse/qr_scalars-inl.hpp"
#include "sparse/qr_system-inl.hpp"
#undef RANKWISE_INLINE

template <class Scalar>
HWY_NOINLINE void solve_as(const QrView& plan, QrArrays<std::span<double>> arrays, int sweeps,
                           double* estimates) {
  QrSystem<Scalar> system(
      plan, arrays.map([](std::span<double> lines) { return reinterpret_cast<Scalar*>(lines.data()); }));
  system.scale(sweeps);
  system.solve().store(estimates);
}

void solve_batch(const QrView& plan, bool is_complex, QrArrays<std::span<double>> arrays, int sweeps,
                 double* estimates) {
  (is_complex ? solve_as<Complex> : solve_as<Real>)(plan, arrays, sweeps, estimates);
}

}  // namespace rankwise::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::sparse {

HWY_EXPORT(solve_batch);

BatchedQr::BatchedQr(const QrPlan& plan, bool is_complex)
    : plan_(plan),
      is_complex_(is_complex),
      memory_(static_cast<std::size_t>(bytes_needed(plan, is_complex)) / sizeof(double)) {
  double* next = memory_.data();
  arrays_ = lengths_of(plan).map([&](std::int64_t length) {
    const std::span lines(next, length * batch_size * (is_complex ? 2 : 1));
    next += lines.size();
    return lines;
  });
}

double BatchedQr::bytes_needed(const QrPlan& plan, bool is_complex) {
  return static_cast<double>(total_of(lengths_of(plan))) * batch_size * sizeof(double) * (is_complex ? 2 : 1);
}

std::array<double, batch_size> BatchedQr::solve(int sweeps) {
  std::array<double, batch_size> estimates{};
  HWY_DYNAMIC_DISPATCH(solve_batch)(view_of(plan_), is_complex_, arrays_, sweeps, estimates.data());
  return estimates;
}

}  // namespace rankwise::sparse
#endif
