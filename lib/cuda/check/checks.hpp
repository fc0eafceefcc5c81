#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "cuda/gpu.hpp"
#include "cuda/module/runtime.hpp"

namespace rankwise::cuda {

// Each prints a line for a case, and throws at the first that is wrong.
void check_dense();
void check_sparse();
void race_dense(const Gpu& gpu);

/// On the job that bench/rw_batchqr.py has saved in the folder or, if that is empty, on a grid.
void race_sparse(const std::filesystem::path& folder);

inline void expect(bool holds, const std::string& what) {
  if (!holds) throw failure("wrong: " + what);
}

/// The median seconds of `work` and of all that it queues, over up to five runs or three seconds. The first
/// run counts only if it takes longer than that. `prepare` is not timed.
template <class Prepare, class Work>
double seconds_of(Prepare prepare, Work work) {
  std::vector<double> times;
  for (double total = 0; times.size() < 6 && total < 3; total += times.back()) {
    prepare();
    check(cudaDeviceSynchronize());
    const auto start = std::chrono::steady_clock::now();
    work();
    check(cudaDeviceSynchronize());
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  if (times.size() > 1) times.erase(times.begin());
  std::ranges::sort(times);
  return times[(times.size() - 1) / 2];
}

template <class Work>
double seconds_of(Work work) {
  return seconds_of([] {}, work);
}

/// For the status of cuSOLVER and cuSPARSE.
inline void check_peer(int status) {
  if (status != 0) throw failure("the peer failed with the code " + std::to_string(status));
}

}  // namespace rankwise::cuda
