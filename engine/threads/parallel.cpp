#include "engine/threads/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace hopscope {
namespace {
thread_local bool inside_parallel_for = false;
}

int available_threads() { return inside_parallel_for ? 1 : core_count(); }

void parallel_for(std::int64_t tasks, const std::function<void(std::int64_t, int)>& body, int max_workers) {
  const int workers = static_cast<int>(std::min<std::int64_t>(tasks, std::min(available_threads(), max_workers)));
  if (workers <= 1) {
    for (std::int64_t task = 0; task < tasks; ++task) body(task, 0);
    return;
  }
  std::atomic<std::int64_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  const auto work = [&](int worker) {
    inside_parallel_for = true;
    try {
      for (auto task = next++; task < tasks; task = next++) body(task, worker);
    } catch (...) {
      next = tasks;
      const std::scoped_lock lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
    inside_parallel_for = false;
  };
  {
    std::vector<std::jthread> threads;
    threads.reserve(workers);
    try {
      for (int worker = 1; worker < workers; ++worker) threads.emplace_back(work, worker);
    } catch (const std::system_error&) {
      // Under a memory or process cap, the threads that did start do all the tasks.
    }
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hopscope
