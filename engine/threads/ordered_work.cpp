#include "engine/threads/ordered_work.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>

#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// The calling thread leads: it keeps the line of tasks full, finishes those at its front, and works in between. The
/// other threads only work.
class TaskLine {
 public:
  TaskLine(const std::function<std::optional<OrderedTask>()>& next, std::size_t most_unfinished)
      : next_(next), most_unfinished_(most_unfinished) {}

  void run() {
    fill();
    const auto threads = std::min<std::int64_t>(available_threads(), std::ssize(line_));
    parallel_for(threads, [this](std::int64_t /*task*/, int worker) {
      if (worker > 0) return help(worker);
      try {
        lead();
      } catch (...) {
        close();
        throw;
      }
      close();
    });
  }

 private:
  struct Entry {
    OrderedTask task;
    bool is_done = false;
    std::exception_ptr failure = nullptr;
  };

  void fill() {
    // Only the leader changes the line's length, so it may read that without the lock.
    while (has_more_ && line_.size() < most_unfinished_) {
      std::optional<OrderedTask> task = next_();
      has_more_ = task.has_value();
      if (!has_more_) return;
      const std::scoped_lock lock(mutex_);
      line_.push_back({std::move(*task)});
      has_work_.notify_one();
    }
  }

  void lead() {
    for (; !line_.empty(); fill()) {
      std::unique_lock lock(mutex_);
      while (!line_.front().is_done && started_ < line_.size()) work_on_next(0, lock);
      has_result_.wait(lock, [this] { return line_.front().is_done; });
      const Entry first = std::move(line_.front());
      line_.pop_front();
      --started_;
      lock.unlock();

      if (first.failure) std::rethrow_exception(first.failure);
      first.task.finish();
    }
  }

  void help(int worker) {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [this] { return is_closed_ || started_ < line_.size(); });
      if (is_closed_) return;
      work_on_next(worker, lock);
    }
  }

  void work_on_next(int worker, std::unique_lock<std::mutex>& lock) {
    Entry& entry = line_[started_++];  // A deque's entries stay in place while others come and go at its ends.
    lock.unlock();
    try {
      entry.task.work(worker);
    } catch (...) {
      entry.failure = std::current_exception();
    }
    lock.lock();
    entry.is_done = true;
    has_result_.notify_one();
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    has_work_.notify_all();
  }

  const std::function<std::optional<OrderedTask>()>& next_;
  const std::size_t most_unfinished_;
  bool has_more_ = true;

  std::mutex mutex_;  ///< Guards all below.
  std::condition_variable has_work_;
  std::condition_variable has_result_;
  std::deque<Entry> line_;
  std::size_t started_ = 0;  ///< How many at the front of the line some thread has taken.
  bool is_closed_ = false;
};

}  // namespace

void run_in_order(const std::function<std::optional<OrderedTask>()>& next, std::size_t most_unfinished) {
  TaskLine(next, most_unfinished).run();
}

}  // namespace hopscope
