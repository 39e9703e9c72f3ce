#pragma once

#include <QTimer>

#include "ui/model/task.hpp"

namespace hopscope {

/// Knows a window's tasks, and which of them have run long enough to be shown. It must outlive them.
class Activities : public QObject {
  Q_OBJECT
 public:
  struct Activity {
    QString title;
    std::optional<int> percent;                      ///< Unset where it is not known.
    std::optional<int> seconds_left = std::nullopt;  ///< For long work, once that can be told.
    bool operator==(const Activity&) const = default;
  };

  explicit Activities(Scheduler& scheduler);

  Scheduler& scheduler() { return scheduler_; }
  /// The work that has taken a tenth of a second by the clock, one entry for each title, oldest first.
  const std::vector<Activity>& slow() const { return slow_; }
  /// Cancels the work with this title, as the user's wish.
  void cancel(const QString& title);
  /// Whether any task has a result still to come.
  bool is_busy() const;

 Q_SIGNALS:
  /// slow() has changed.
  void changed();

 private:
  friend class Task;
  void add(Task& task) { tasks_.push_back(&task); }
  void remove(Task& task) { std::erase(tasks_, &task); }
  /// Keeps looking at the tasks until none is busy.
  void watch();
  void look();

  Scheduler& scheduler_;
  std::vector<Task*> tasks_;
  std::vector<Activity> slow_;
  QTimer timer_;
};

}  // namespace hopscope
