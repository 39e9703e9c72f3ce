#include "ui/model/task.hpp"

#include "ui/model/activities.hpp"
#include "ui/model/messages.hpp"

namespace hopscope {

/// Carries actions from a job to the GUI thread, in order. Jobs share it, so it can outlive the task; by then it is
/// closed, and drops whatever comes.
class Task::Mailbox : public std::enable_shared_from_this<Mailbox> {
 public:
  explicit Mailbox(QObject& in_gui_thread) : postman_(&in_gui_thread) {}

  void post(Action action) {
    const std::scoped_lock lock(mutex_);
    if (postman_ == nullptr) return;
    actions_.push_back(std::move(action));
    QMetaObject::invokeMethod(
        postman_, [self = shared_from_this()] { self->deliver_one(); }, Qt::QueuedConnection);
  }

  /// False where nothing was waiting.
  bool deliver_one() {
    std::unique_lock lock(mutex_);
    if (actions_.empty()) return false;
    const Action action = std::move(actions_.front());
    actions_.pop_front();
    lock.unlock();
    action();
    return true;
  }

  void close() {
    std::deque<Action> dropped;  // Released after the lock.
    const std::scoped_lock lock(mutex_);
    postman_ = nullptr;
    dropped.swap(actions_);
  }

 private:
  std::mutex mutex_;
  QObject* postman_;
  std::deque<Action> actions_;
};

Task::Task(Activities& activities, QString title, Priority priority, Order order)
    : activities_(activities),
      title_(std::move(title)),
      order_(order),
      queue_(activities.scheduler(), priority, order),
      mailbox_(std::make_shared<Mailbox>(activities)) {
  activities_.add(*this);
}

Task::~Task() {
  mailbox_->close();
  activities_.remove(*this);
}

void Task::start(std::function<Action(const JobControl&)> work, Failure failed) {
  const std::uint64_t run = started_runs_ + 1;
  queue_.submit([this, run, order = order_, mailbox = mailbox_, work = std::move(work), failed](
                    const std::stop_token& stop, const Progress& progress) {
    Action outcome;
    try {
      outcome =
          work({.stop = stop, .progress = progress, .post = [&](Action action) { mailbox->post(std::move(action)); }});
    } catch (...) {
      const std::exception_ptr error = std::current_exception();
      if (order == Order::latest_wins && stop.stop_requested() && is_cancellation(error)) throw;
      if (failed) outcome = [failed, error] { failed(error); };
    }
    mailbox->post([this, run, outcome = std::move(outcome)] {
      delivered_runs_ = run;
      if (outcome) outcome();
    });
  });
  started_runs_ = run;
  latest_failed_ = std::move(failed);
  activities_.watch();
}

void Task::cancel() {
  queue_.cancel();
  std::exchange(mailbox_, std::make_shared<Mailbox>(activities_))->close();
  delivered_runs_ = started_runs_;
}

void Task::cancel_for_user() {
  if (order_ == Order::all_in_turn) return queue_.cancel();
  if (!is_busy()) return;
  cancel();
  if (const Failure failed = latest_failed_) failed(std::make_exception_ptr(Cancelled()));
}

void Task::finish() {
  while (is_busy()) {  // A result may start another run.
    queue_.wait();
    while (mailbox_->deliver_one()) continue;
  }
}

}  // namespace hopscope
