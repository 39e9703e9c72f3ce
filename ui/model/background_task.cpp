#include "ui/model/background_task.hpp"

#include "engine/base/errors.hpp"

namespace hopscope {
namespace {
int busy_tasks = 0;
}

bool BackgroundTask::any_busy() { return busy_tasks > 0; }

void BackgroundTask::set_busy(bool busy) {
  busy_tasks += static_cast<int>(busy) - static_cast<int>(busy_);
  busy_ = busy;
}

void BackgroundTask::cancel() {
  ++epoch_;
  worker_.cancel();
  set_busy(false);
}

BackgroundTask::Post BackgroundTask::poster() {
  return [this, epoch = epoch_](std::function<void()> action) {
    QMetaObject::invokeMethod(
        &receiver_,
        [this, epoch, action = std::move(action)] {
          if (epoch == epoch_) action();
        },
        Qt::QueuedConnection);
  };
}

void BackgroundTask::start(std::function<std::function<void()>(const std::stop_token&)> work, Failure failed) {
  set_busy(true);
  worker_.submit([this, run = ++runs_, post = poster(), work = std::move(work),
                  failed = std::move(failed)](const std::stop_token& stop) {
    std::function<void()> outcome;
    const auto fail_with = [&](const QString& sentence) {
      if (failed) outcome = [failed, sentence] { failed(sentence); };
    };
    try {
      outcome = work(stop);
    } catch (const Cancelled&) {
      return;
    } catch (const std::bad_alloc&) {
      fail_with("There is not enough memory for this.");
    } catch (const std::exception& error) {
      fail_with(QString::fromUtf8(error.what()));
    }
    post([this, run, outcome] {
      if (run == runs_) set_busy(false);
      if (outcome) outcome();
    });
  });
}

}  // namespace hopscope
