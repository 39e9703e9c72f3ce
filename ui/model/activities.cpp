#include "ui/model/activities.hpp"

#include <algorithm>
#include <map>

namespace hopscope {
namespace {

constexpr int shown_by_ms = 100;
constexpr int look_every_ms = 20;

}  // namespace

Activities::Activities(Scheduler& scheduler) : scheduler_(scheduler) {
  timer_.setInterval(look_every_ms);
  connect(&timer_, &QTimer::timeout, this, &Activities::look);
}

bool Activities::is_busy() const { return std::ranges::any_of(tasks_, &Task::is_busy); }

void Activities::watch() {
  if (!timer_.isActive()) timer_.start();
}

void Activities::look() {
  std::multimap<double, Activity, std::greater<>> by_age;
  for (const Task* task : tasks_) {
    const auto status = task->is_busy() && !task->title().isEmpty() ? task->status() : std::nullopt;
    if (!status || status->age_ms < shown_by_ms - look_every_ms) continue;
    const auto percent = status->fraction ? std::optional(static_cast<int>(100 * *status->fraction)) : std::nullopt;
    by_age.emplace(status->age_ms,
                   Activity{.title = task->title(),
                            .percent = percent,
                            .seconds_left = seconds_left(status->fraction.value_or(0), status->running_ms)});
  }

  std::vector<Activity> slow;
  for (const auto& [age_ms, activity] : by_age) {
    if (std::ranges::find(slow, activity.title, &Activity::title) == slow.end()) slow.push_back(activity);
  }
  if (!is_busy()) timer_.stop();
  if (slow == slow_) return;
  slow_ = std::move(slow);
  Q_EMIT changed();
}

void Activities::cancel(const QString& title) {
  // Cancelling one task can destroy another.
  for (Task* task : std::vector(tasks_)) {
    const bool still_exists = std::ranges::find(tasks_, task) != tasks_.end();
    if (still_exists && task->title() == title) task->cancel_for_user();
  }
  look();
}

}  // namespace hopscope
