#pragma once

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace rankwise::refine {

/// Calls `work(worker)` on so many threads, of which worker 0 is the caller's. Then throws the first worker's
/// error.
template <class Work>
void on_threads(int threads, Work work) {
  std::vector<std::exception_ptr> errors(threads);
  const auto run = [&](int worker) {
    try {
      work(worker);
    } catch (...) {
      errors[worker] = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (int worker = 1; worker < threads; ++worker) helpers.emplace_back(run, worker);
    run(0);
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

/// Hands out the tasks below `count` as workers become free, as `work(task, worker)`. The caller first does
/// its `errand`.
template <class Work, class Errand = void (*)()>
void in_parallel(std::size_t count, int threads, Work work, Errand errand = [] {}) {
  std::atomic<std::size_t> next = 0;
  on_threads(static_cast<int>(std::min<std::size_t>(threads, count + 1)), [&](int worker) {
    if (worker == 0) errand();
    for (std::size_t task = next++; task < count; task = next++) work(task, worker);
  });
}

}  // namespace rankwise::refine
