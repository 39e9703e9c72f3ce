#pragma once

#include <QObject>

#include "engine/session/worker.hpp"

namespace hopscope {

/// Work off the GUI thread whose result comes back on it. The latest run wins; an earlier one that finishes anyway
/// is still delivered, unless cancel() came in between. Destroying the task stops the work and drops its results.
class BackgroundTask {
 public:
  using Failure = std::function<void(const QString& sentence)>;
  /// Lets running work send something to the GUI thread.
  using Post = std::function<void(std::function<void()>)>;

  BackgroundTask() = default;
  BackgroundTask(const BackgroundTask&) = delete;
  BackgroundTask& operator=(const BackgroundTask&) = delete;
  ~BackgroundTask() { set_busy(false); }

  /// done(work(stop)), or failed(message) if the work throws.
  template <class Work, class Done>
  void run(Work work, Done done, const Failure& failed = {}) {
    start(
        [work = std::move(work), done = std::move(done)](const std::stop_token& stop) -> std::function<void()> {
          return [done, result = work(stop)] { done(result); };
        },
        failed);
  }
  void cancel();
  Post poster();

  bool is_busy() const { return busy_; }
  /// Whether any task at all has work whose result is still to come.
  static bool any_busy();

 private:
  void start(std::function<std::function<void()>(const std::stop_token&)> work, Failure failed);
  void set_busy(bool busy);

  QObject receiver_;
  std::uint64_t epoch_ = 0;
  std::uint64_t runs_ = 0;
  bool busy_ = false;
  Worker worker_;
};

}  // namespace hopscope
