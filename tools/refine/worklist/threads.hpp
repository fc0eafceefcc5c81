#pragma once

#include <atomic>
#include <functional>

namespace rankwise::refine {

/// Calls `work(worker)` on so many threads, of which worker 0 is the caller's. Then throws the first worker's
/// error. The same threads serve the caller's next call, so what they keep in thread-local storage lasts.
void on_threads(int threads, const std::function<void(int)>& work);

/// Hands out the tasks below `count` in order as workers become free, as `work(task, worker)`.
template <class Work>
void in_parallel(std::size_t count, int threads, Work work) {
  std::atomic<std::size_t> next = 0;
  on_threads(count < static_cast<std::size_t>(threads) ? static_cast<int>(count) : threads, [&](int worker) {
    for (std::size_t task = next++; task < count; task = next++) work(task, worker);
  });
}

}  // namespace rankwise::refine
