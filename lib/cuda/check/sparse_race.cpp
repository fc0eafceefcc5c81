// Shifted systems, beside cusolverSpDcsrqrsvBatched. That has no ordering of its own, so it is given ours.
#define DISABLE_CUSOLVER_DEPRECATED
#include <cusolverSp.h>

#include <cmath>
#include <cstdio>
#include <fstream>

#include "cuda/check/checks.hpp"
#include "cuda/module/batch_solver.hpp"

namespace rankwise::cuda {
namespace {

using sparse::Index;
using sparse::Pattern;

struct Shifted {
  Pattern pattern;
  std::vector<double> values{};
  std::vector<double> shifts{};
  std::vector<double> side{};
};

template <class T>
std::vector<T> array_in(const std::filesystem::path& path) {
  std::vector<T> values(file_size(path) / sizeof(T));
  std::ifstream(path).read(reinterpret_cast<char*>(values.data()), std::ssize(values) * sizeof(T));
  return values;
}

Shifted read_job(const std::filesystem::path& folder) {
  const std::vector<int> starts = array_in<int>(folder / "starts");
  return {{std::ssize(starts) - 1, {starts.begin(), starts.end()}, array_in<Index>(folder / "indices")},
          array_in<double>(folder / "values"),
          array_in<double>(folder / "shifts"),
          array_in<double>(folder / "side")};
}

Shifted grid_job(Index side, int count) {
  Shifted job{{std::int64_t{side} * side}};
  for (Index row = 0; row < job.pattern.columns; ++row) {
    for (const Index column : {row - side, row - 1, row, row + 1, row + side}) {
      if (column < 0 || column >= job.pattern.columns) continue;
      job.pattern.indices.push_back(column);
      job.values.push_back(column == row ? 4 : -1);
    }
    job.pattern.end_row();
    job.side.push_back(std::sin(row));
  }
  for (int k = 0; k < count; ++k) job.shifts.push_back(4.0 * k / count);
  return job;
}

/// All systems, with the rows and columns in some order.
struct Written {
  Written(const Shifted& job, std::span<const Index> order) {
    const std::vector<Index> places = sparse::inverse_permutation(order);
    std::vector<Index> sources;
    for (const Index row : order) {
      for (auto at = job.pattern.starts[row]; at < job.pattern.starts[row + 1]; ++at)
        sources.push_back(static_cast<Index>(at));
      std::ranges::sort(sources.begin() + starts.back(), sources.end(), {},
                        [&](Index at) { return places[job.pattern.indices[at]]; });
      starts.push_back(static_cast<int>(sources.size()));
    }
    for (const Index at : sources) indices.push_back(places[job.pattern.indices[at]]);
    for (const double shift : job.shifts) {
      for (Index row = 0; row < std::ssize(order); ++row) {
        for (int k = starts[row]; k < starts[row + 1]; ++k)
          values.push_back(job.values[sources[k]] - (indices[k] == row ? shift : 0));
        sides.push_back(job.side[order[row]]);
      }
    }
    solutions.resize(sides.size());
  }

  std::vector<int> starts{0};
  std::vector<int> indices;
  std::vector<double> values;
  std::vector<double> sides;
  std::vector<double> solutions;
};

struct Times {
  double resident = 0;
  double with_transfers = 0;
};

double usable_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return 0.75 * static_cast<double>(free);
}

Times time_ours(const sparse::QrPlan& plan, Written& job, std::int64_t count) {
  BatchSolver solver(plan, /*is_complex=*/false, usable_bytes());
  std::vector<double> estimates(count);
  const Systems systems{job.values, job.sides, job.solutions, estimates};
  Times times{0, seconds_of([&] { solver.solve(systems, 0); })};
  for (const Range part : solver.parts_of(count)) {
    solver.upload(systems, part);
    times.resident += seconds_of([&] { solver.solve_uploaded(0); });
  }
  return times;
}

/// In as few parts as fit.
Times time_peer(Written& job, int count) {
  cusolverSpHandle_t handle = nullptr;
  cusparseMatDescr_t kind = nullptr;
  csrqrInfo_t info = nullptr;
  check_peer(cusolverSpCreate(&handle));
  check_peer(cusparseCreateMatDescr(&kind));
  check_peer(cusolverSpCreateCsrqrInfo(&info));
  const int order = static_cast<int>(job.starts.size()) - 1;
  const int entries = job.starts.back();
  const auto starts = to_device(job.starts);
  const auto indices = to_device(job.indices);
  const auto values = to_device(job.values);
  const auto sides = to_device(job.sides);
  const auto solutions = to_device(job.solutions);
  check_peer(cusolverSpXcsrqrAnalysisBatched(handle, order, order, entries, kind, starts.get(), indices.get(),
                                             info));
  int part = 2 * count;
  std::size_t inner_bytes = 0;
  std::size_t work_bytes = 0;
  do {
    part = (part + 1) / 2;
    check_peer(cusolverSpDcsrqrBufferInfoBatched(handle, order, order, entries, kind, values.get(),
                                                 starts.get(), indices.get(), part, info, &inner_bytes,
                                                 &work_bytes));
  } while (part > 1 && static_cast<double>(inner_bytes + work_bytes) > usable_bytes());
  const auto work = allocate<char>(work_bytes);
  const double resident = seconds_of([&] {
    for (std::int64_t first = 0; first < count; first += part) {
      check_peer(cusolverSpDcsrqrsvBatched(
          handle, order, order, entries, kind, values.get() + first * entries, starts.get(), indices.get(),
          sides.get() + first * order, solutions.get() + first * order,
          std::min(part, count - static_cast<int>(first)), info, work.get()));
    }
  });
  const double transfers = seconds_of([&] {
    copy(job.values.data(), job.values.size(), values.get());
    copy(job.sides.data(), job.sides.size(), sides.get());
    copy(solutions.get(), job.solutions.size(), job.solutions.data());
  });
  check_peer(cusolverSpDestroyCsrqrInfo(info));
  check_peer(cusparseDestroyMatDescr(kind));
  check_peer(cusolverSpDestroy(handle));
  return {resident, resident + transfers};
}

}  // namespace

void race_sparse(const std::filesystem::path& folder) {
  const Shifted job = folder.empty() ? grid_job(40, 1024) : read_job(folder);
  const auto count = static_cast<int>(job.shifts.size());
  const std::int64_t order = job.pattern.columns;
  const sparse::QrPlan plan(job.pattern, sparse::find_supernodes(job.pattern, sparse::Factor::qr, 0), 1);
  std::vector<Index> natural(order);
  std::iota(natural.begin(), natural.end(), 0);
  Written ours(job, natural);
  const Times own = time_ours(plan, ours, count);
  Written theirs(job, plan.order);
  const Times peer = time_peer(theirs, count);

  // The peer does not scale, and loses digits on some systems, so the median is compared.
  std::vector<double> differences;
  for (std::int64_t first = 0; first < count * order; first += order) {
    double difference = 0;
    double length = 0;
    for (std::int64_t j = 0; j < order; ++j) {
      difference =
          std::hypot(difference, ours.solutions[first + plan.order[j]] - theirs.solutions[first + j]);
      length = std::hypot(length, theirs.solutions[first + j]);
    }
    differences.push_back(difference / length);
  }
  expect(2 * std::ranges::count_if(differences, [](double size) { return size < 1e-6; }) > count,
         "the solutions differ");
  std::printf(
      "%d systems of order %ld: resident %.6f s, cuSOLVER %.6f s; with transfers %.6f s, cuSOLVER %.6f s\n",
      count, order, own.resident, peer.resident, own.with_transfers, peer.with_transfers);
}

}  // namespace rankwise::cuda
