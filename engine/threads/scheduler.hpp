#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "engine/base/progress.hpp"

namespace hopscope {

/// A job never waits for a thread behind one of a lower priority, and gets most of the processor when both run.
enum class Priority {
  interactive,  ///< The user is waiting for it to go on: a picture, a reading, an edit's save.
  ordinary,     ///< The user has asked for it, and goes on meanwhile: an export, a measurement.
  background,   ///< Nobody has asked for it.
};

/// It may throw Cancelled and nothing else. It can outlive its queue, so it must own whatever it touches.
using Job = std::function<void(const std::stop_token& stop, const Progress& progress)>;

struct JobStatus {
  /// Since the oldest job that is still owed a result was submitted. One that was abandoned passes its age on.
  double age_ms = 0;
  std::optional<double> fraction;  ///< Unset until the running job reports one.
  double running_ms = 0;           ///< Of the job that the fraction is of.
};

/// Runs all background work. Threads start when they are first needed, and jobs reach them through a JobQueue.
class Scheduler {
 public:
  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  /// Waits for the jobs that are left. All queues must be gone.
  ~Scheduler();

 private:
  friend class JobQueue;
  struct Queue;

  /// The threads of one priority, and the queues that are waiting for one.
  struct Pool {
    std::deque<std::shared_ptr<Queue>> ready;
    std::vector<std::jthread> threads;
    std::size_t idle_threads = 0;
    std::condition_variable wake;
  };

  void make_ready(const std::shared_ptr<Queue>& queue);
  void serve(Priority priority);
  void run_next_job(Queue& queue, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;  ///< Guards the pools and every queue.
  std::condition_variable queue_emptied_;
  bool closing_ = false;
  std::array<Pool, 3> pools_;
};

/// Jobs that run one at a time, and so may share data without a lock. Any thread may call.
class JobQueue {
 public:
  enum class Order {
    latest_wins,  ///< A new job replaces the waiting one and stops the running one.
    all_in_turn,  ///< Every job runs, even after the queue is gone.
  };

  JobQueue(Scheduler& scheduler, Priority priority, Order order);
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  /// Never waits. Under latest_wins it cancels.
  ~JobQueue();

  void submit(Job job);
  /// Stops every job so far, without waiting. Under all_in_turn the waiting ones still start, already stopped.
  void cancel();
  /// Returns once no job is left.
  void wait();
  /// Nothing while no job is left.
  std::optional<JobStatus> status() const;

 private:
  Scheduler& scheduler_;
  Order order_;
  std::shared_ptr<Scheduler::Queue> queue_;
};

}  // namespace hopscope
