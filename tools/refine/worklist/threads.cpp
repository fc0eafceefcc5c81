#include "refine/worklist/threads.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>
#include <vector>

namespace rankwise::refine {
namespace {

/// A thread that runs one task at a time.
class Helper {
 public:
  std::future<void> start(std::packaged_task<void()> task) {
    const std::lock_guard lock(mutex_);
    task_ = std::move(task);
    has_task_.notify_one();
    return task_.get_future();
  }

 private:
  std::packaged_task<void()> await(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    has_task_.wait(lock, stop, [this] { return task_.valid(); });
    return std::move(task_);
  }

  std::mutex mutex_;
  std::condition_variable_any has_task_;
  std::packaged_task<void()> task_;
  std::jthread thread_{[this](const std::stop_token& stop) {
    for (auto task = await(stop); task.valid(); task = await(stop)) task();
  }};
};

}  // namespace

void on_threads(int threads, const std::function<void(int)>& work) {
  if (threads <= 1) return work(0);
  thread_local std::deque<Helper> helpers;
  while (std::ssize(helpers) < threads - 1) helpers.emplace_back();
  std::packaged_task<void(int)> own(work);
  std::vector<std::future<void>> results(threads);
  results[0] = own.get_future();
  for (int worker = 1; worker < threads; ++worker)
    results[worker] =
        helpers[worker - 1].start(std::packaged_task<void()>([&work, worker] { work(worker); }));
  own(0);
  for (const std::future<void>& result : results) result.wait();
  for (std::future<void>& result : results) result.get();
}

}  // namespace rankwise::refine
