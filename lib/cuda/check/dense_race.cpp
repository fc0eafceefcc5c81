// R of a tall matrix, beside the faster of cuSOLVER's two geqrf.
#include <cusolverDn.h>

#include <cmath>
#include <cstdio>
#include <random>

#include "cuda/check/checks.hpp"
#include "cuda/module/tree_qr.hpp"

namespace rankwise::cuda {
namespace {

using dense::Matrix;

/// But for the signs of rows.
void expect_triangle(const DeviceMatrix& factored, const Matrix& r) {
  std::vector<double> column(r.rows);
  for (std::int64_t j = 0; j < r.columns; ++j) {
    copy(factored.values + j * factored.stride, column.size(), column.data());
    for (std::int64_t i = 0; i <= j; ++i)
      expect(std::abs(std::abs(column[i]) - std::abs(r(i, j))) < 1e-11 * std::abs(r(j, j)),
             "the triangles differ");
  }
}

/// The older geqrf is left out if its work space does not fit an int.
template <class Restore>
double seconds_of_geqrf(const DeviceMatrix& a, const Matrix& r, Restore restore) {
  cusolverDnHandle_t handle = nullptr;
  check_peer(cusolverDnCreate(&handle));
  const auto rows = static_cast<int>(a.rows);
  const auto columns = static_cast<int>(a.columns);
  const auto scales = allocate<double>(columns);
  const auto info = allocate<int>(1);
  double best = HUGE_VAL;
  const auto time = [&](auto factor) {
    best = std::min(best, seconds_of(restore, [&] { check_peer(factor()); }));
    expect_triangle(a, r);
  };
  int numbers = 0;
  if (cusolverDnDgeqrf_bufferSize(handle, rows, columns, a.values, rows, &numbers) == 0 && numbers >= 0) {
    const auto work = allocate<double>(numbers);
    time([&] {
      return cusolverDnDgeqrf(handle, rows, columns, a.values, rows, scales.get(), work.get(), numbers,
                              info.get());
    });
  }
  std::size_t bytes = 0;
  std::size_t host_bytes = 0;
  check_peer(cusolverDnXgeqrf_bufferSize(handle, nullptr, rows, columns, CUDA_R_64F, a.values, rows,
                                         CUDA_R_64F, scales.get(), CUDA_R_64F, &bytes, &host_bytes));
  const auto work = allocate<char>(bytes);
  std::vector<char> host_work(host_bytes);
  time([&] {
    return cusolverDnXgeqrf(handle, nullptr, rows, columns, CUDA_R_64F, a.values, rows, CUDA_R_64F,
                            scales.get(), CUDA_R_64F, work.get(), bytes, host_work.data(), host_bytes,
                            info.get());
  });
  check_peer(cusolverDnDestroy(handle));
  return best;
}

void race(const Gpu& gpu, const Matrix& all, std::int64_t columns) {
  const std::size_t numbers = all.rows * columns;
  const auto original = allocate<double>(numbers);
  const auto memory = allocate<double>(numbers);
  const DeviceMatrix a{memory.get(), all.rows, columns, all.rows};
  const double upload = seconds_of([&] { copy(all.values.data(), numbers, original.get()); });
  const auto restore = [&] { copy(original.get(), numbers, a.values); };

  Matrix r;
  const double streamed = seconds_of([&] {
    const auto qr = gpu.row_qr(columns, false);
    qr->add_rows(all.view(), all.rows);
    r = qr->finish();
  });
  TreeQr qr(a.rows, columns, false);
  const double resident = seconds_of(restore, [&] { qr.factor(a, nullptr); });
  expect_triangle(a, r);
  const double peer = seconds_of_geqrf(a, r, restore);
  std::printf("R of %ld x %ld: resident %.6f s, cuSOLVER %.6f s; with transfers %.6f s, cuSOLVER %.6f s\n",
              a.rows, columns, resident, peer, streamed, upload + peer);
}

}  // namespace

void race_dense(const Gpu& gpu) {
  Matrix all(10'000'000, 128);
  std::mt19937_64 random(1);
  for (double& value : all.values) value = static_cast<double>(static_cast<std::int64_t>(random())) * 0x1p-63;
  for (const std::int64_t columns : {8, 32, 128}) race(gpu, all, columns);
}

}  // namespace rankwise::cuda
