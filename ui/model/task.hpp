#pragma once

#include <QString>
#include <exception>

#include "engine/api/call.hpp"
#include "engine/threads/scheduler.hpp"

namespace hopscope {

class Activities;

/// What a task's work is given, on the scheduler's thread.
struct JobControl {
  const std::stop_token& stop;
  const Progress& progress;
  /// Has something done on the GUI thread, ahead of the result, unless the task has been cancelled or destroyed.
  std::function<void(std::function<void()>)> post;

  api::Call on(Engine& engine) const { return {engine, stop, progress}; }
};

/// Work off the GUI thread whose results come back on it. Its runs never overlap. One that takes long shows in the
/// status bar, where the user can cancel it.
///
/// Work may outlive its task, so it must own what it uses, or use only the Engine. The other callbacks never do.
/// Only the GUI thread may use a task, and it may destroy one from inside a callback.
class Task {
 public:
  using Order = JobQueue::Order;
  using Failure = std::function<void(const std::exception_ptr& error)>;

  /// `title` is what the status bar calls it: "Opening". Without one it is housekeeping, and never shows.
  Task(Activities& activities, QString title, Priority priority, Order order = Order::latest_wins);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  /// Never waits.
  ~Task();

  /// Calls done(work(control)), or failed(error) if the work throws. Under latest_wins an earlier run is stopped
  /// without a word, but is still delivered if it finishes anyway. When the user cancels, `failed` gets Cancelled.
  template <class Work, class Done>
  void run(Work work, Done done, const Failure& failed = {}) {
    start(
        [work = std::move(work), done = std::move(done)](const JobControl& control) -> Action {
          return [done, result = work(control)]() mutable { done(std::move(result)); };
        },
        failed);
  }

  /// Stops the work, and drops all that it has still to deliver.
  void cancel();
  /// What the Cancel button does. Under all_in_turn a run that is too far along still ends well.
  void cancel_for_user();
  /// Waits for the work and delivers its results. Only for what must not be lost at exit.
  void finish();

  /// Whether a result is still to come.
  bool is_busy() const { return delivered_runs_ != started_runs_; }
  std::optional<JobStatus> status() const { return queue_.status(); }
  const QString& title() const { return title_; }
  void set_title(const QString& title) { title_ = title; }

 private:
  using Action = std::function<void()>;
  class Mailbox;

  void start(std::function<Action(const JobControl&)> work, Failure failed);

  Activities& activities_;
  QString title_;
  Order order_;
  JobQueue queue_;
  std::shared_ptr<Mailbox> mailbox_;
  std::uint64_t started_runs_ = 0;
  std::uint64_t delivered_runs_ = 0;
  Failure latest_failed_;
};

}  // namespace hopscope
