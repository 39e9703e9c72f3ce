#include "engine/threads/scheduler.hpp"

#include <atomic>
#include <utility>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/platform/process.hpp"

namespace hopscope {
namespace {

struct PoolRules {
  /// Jobs spend much of their time waiting for disks, and spread their arithmetic over the cores themselves. So this
  /// is not the number of cores.
  std::size_t most_threads;
  /// Linux keeps this for each thread, and hands it on to the threads that a job starts.
  int niceness;
};

/// By Priority.
constexpr std::array<PoolRules, 3> pool_rules{
    {{.most_threads = 32, .niceness = 0}, {.most_threads = 16, .niceness = 5}, {.most_threads = 4, .niceness = 15}}};

constexpr double unknown_fraction = -1;

}  // namespace

struct Scheduler::Queue {
  struct Entry {
    Job job;
    std::stop_source stop;
    Stopwatch since_submitted;
  };

  explicit Queue(Priority priority) : priority(priority) {}

  const Priority priority;
  std::deque<Entry> waiting;
  std::stop_source running_stop;
  bool is_active = false;  ///< It is among its pool's ready queues, or has a job running.
  Stopwatch since_owed;
  Stopwatch since_started;  ///< Of the running job.
  std::atomic<double> fraction = unknown_fraction;
};

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  for (Pool& pool : pools_) pool.wake.notify_all();
  for (Pool& pool : pools_) pool.threads.clear();
}

void Scheduler::make_ready(const std::shared_ptr<Queue>& queue) {
  const auto index = static_cast<std::size_t>(queue->priority);
  Pool& pool = pools_.at(index);
  if (pool.ready.size() >= pool.idle_threads && pool.threads.size() < pool_rules.at(index).most_threads) {
    try {
      pool.threads.emplace_back([this, priority = queue->priority] { serve(priority); });
    } catch (const std::system_error&) {
      if (pool.threads.empty()) throw;  // Otherwise, under a cap on threads, the job waits for one that exists.
    }
  }
  queue->is_active = true;
  queue->since_owed = {};
  pool.ready.push_back(queue);
  pool.wake.notify_one();
}

void Scheduler::serve(Priority priority) {
  const auto index = static_cast<std::size_t>(priority);
  lower_thread_priority(pool_rules.at(index).niceness);
  Pool& pool = pools_.at(index);

  std::unique_lock lock(mutex_);
  while (true) {
    ++pool.idle_threads;
    pool.wake.wait(lock, [&] { return closing_ || !pool.ready.empty(); });
    --pool.idle_threads;
    if (pool.ready.empty()) return;

    const auto queue = std::move(pool.ready.front());
    pool.ready.pop_front();
    if (!queue->waiting.empty()) run_next_job(*queue, lock);

    queue->is_active = !queue->waiting.empty();
    if (queue->is_active) {
      pool.ready.push_back(queue);  // Behind the others, so that a busy queue cannot keep a thread to itself.
    } else {
      queue_emptied_.notify_all();
    }
  }
}

void Scheduler::run_next_job(Queue& queue, std::unique_lock<std::mutex>& lock) {
  Queue::Entry entry = std::move(queue.waiting.front());
  queue.waiting.pop_front();
  queue.running_stop = entry.stop;
  queue.since_started = {};
  lock.unlock();

  bool was_abandoned = false;
  try {
    entry.job(entry.stop.get_token(), Progress([&queue](double fraction) { queue.fraction = fraction; }));
  } catch (const Cancelled&) {
    was_abandoned = true;
  }
  entry.job = nullptr;  // Releasing what it held can take long, or wait for a GPU.

  lock.lock();
  queue.fraction = unknown_fraction;
  if (!was_abandoned && !queue.waiting.empty()) queue.since_owed = queue.waiting.front().since_submitted;
}

JobQueue::JobQueue(Scheduler& scheduler, Priority priority, Order order)
    : scheduler_(scheduler), order_(order), queue_(std::make_shared<Scheduler::Queue>(priority)) {}

JobQueue::~JobQueue() {
  if (order_ == Order::latest_wins) cancel();
}

void JobQueue::submit(Job job) {
  std::deque<Scheduler::Queue::Entry> replaced;  // Released after the lock.
  const std::scoped_lock lock(scheduler_.mutex_);
  if (!queue_->is_active) scheduler_.make_ready(queue_);
  if (order_ == Order::latest_wins) {
    queue_->running_stop.request_stop();
    replaced.swap(queue_->waiting);
  }
  queue_->waiting.push_back({.job = std::move(job)});
}

void JobQueue::cancel() {
  std::deque<Scheduler::Queue::Entry> dropped;  // Released after the lock.
  const std::scoped_lock lock(scheduler_.mutex_);
  queue_->running_stop.request_stop();
  for (auto& entry : queue_->waiting) entry.stop.request_stop();
  if (order_ == Order::latest_wins) dropped.swap(queue_->waiting);
}

void JobQueue::wait() {
  std::unique_lock lock(scheduler_.mutex_);
  scheduler_.queue_emptied_.wait(lock, [this] { return !queue_->is_active; });
}

std::optional<JobStatus> JobQueue::status() const {
  const std::scoped_lock lock(scheduler_.mutex_);
  if (!queue_->is_active) return std::nullopt;
  const double fraction = queue_->fraction;
  return JobStatus{.age_ms = queue_->since_owed.elapsed_ms(),
                   .fraction = fraction < 0 ? std::nullopt : std::optional(fraction),
                   .running_ms = queue_->since_started.elapsed_ms()};
}

}  // namespace hopscope
