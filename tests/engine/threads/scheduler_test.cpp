#include "engine/threads/scheduler.hpp"

#include <gmock/gmock.h>

#include <future>
#include <latch>
#include <list>

#include "engine/base/errors.hpp"
#include "engine/threads/alarm.hpp"
#include "tests/support/system.hpp"

namespace hopscope::test {
namespace {
using Order = JobQueue::Order;
using testing::ElementsAre;

void sleep_until_stopped(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, stop, [] { return false; });
}

/// Returns once the queue is running a job that ends only after a stop, and then after `release`.
void occupy(JobQueue& queue, const std::shared_future<void>& release) {
  const auto started = std::make_shared<std::promise<void>>();
  queue.submit([started, release](const std::stop_token& stop, const Progress& progress) {
    progress.report(0.25);
    started->set_value();
    sleep_until_stopped(stop);
    release.wait();
    throw Cancelled();
  });
  started->get_future().wait();
}

TEST(Scheduler, TheLatestJobStopsTheRunningOneAndReplacesTheWaitingOne) {
  Scheduler scheduler;
  JobQueue queue(scheduler, Priority::interactive, Order::latest_wins);
  EXPECT_FALSE(queue.status());
  std::promise<void> release;
  occupy(queue, release.get_future());
  EXPECT_EQ(queue.status()->fraction, 0.25);

  std::vector<int> ran;
  for (const int number : {1, 2, 3})
    queue.submit([&, number](const std::stop_token&, const Progress&) { ran.push_back(number); });
  release.set_value();
  queue.wait();
  EXPECT_THAT(ran, ElementsAre(3));
  EXPECT_FALSE(queue.status());
}

TEST(Scheduler, JobsInTurnAllRunInOrderEvenAfterTheirQueueIsGone) {
  std::vector<std::pair<int, bool>> ran;
  {
    Scheduler scheduler;
    std::promise<void> release;
    {
      JobQueue queue(scheduler, Priority::ordinary, Order::all_in_turn);
      const auto submit = [&](int number) {
        queue.submit([&ran, number](const std::stop_token& stop, const Progress&) {
          ran.emplace_back(number, stop.stop_requested());
        });
      };
      occupy(queue, release.get_future());
      submit(1);
      queue.cancel();
      submit(2);
      submit(3);
    }
    release.set_value();
  }
  EXPECT_THAT(ran, ElementsAre(std::pair(1, true), std::pair(2, false), std::pair(3, false)));
}

TEST(Scheduler, NoAmountOfLowerWorkHoldsUpAnInteractiveJob) {
  Scheduler scheduler;
  std::list<JobQueue> lower;
  for (int count = 0; count < 100; ++count) {
    lower.emplace_back(scheduler, count % 2 == 0 ? Priority::ordinary : Priority::background, Order::latest_wins)
        .submit([](const std::stop_token& stop, const Progress&) { sleep_until_stopped(stop); });
  }
  bool has_run = false;
  JobQueue urgent(scheduler, Priority::interactive, Order::latest_wins);
  urgent.submit([&](const std::stop_token&, const Progress&) { has_run = true; });
  urgent.wait();
  EXPECT_TRUE(has_run);
  EXPECT_TRUE(lower.front().status());
}

TEST(Scheduler, LowerPrioritiesGiveWayOnTheProcessor) {
  const int own = test::own_niceness();
  Scheduler scheduler;
  std::vector<int> niceness;
  for (const Priority priority : {Priority::interactive, Priority::ordinary, Priority::background}) {
    JobQueue queue(scheduler, priority, Order::latest_wins);
    queue.submit([&](const std::stop_token&, const Progress&) {
      std::jthread([&] { niceness.push_back(test::own_niceness()); }).join();
    });
    queue.wait();
  }

  EXPECT_THAT(niceness, ElementsAre(own, std::min(19, own + 5), std::min(19, own + 15)));
}

TEST(Scheduler, AnAbandonedJobPassesItsAgeOn) {
  Scheduler scheduler;
  JobQueue queue(scheduler, Priority::interactive, Order::latest_wins);
  std::promise<void> release;
  release.set_value();
  const std::shared_future<void> released = release.get_future();
  occupy(queue, released);
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  occupy(queue, released);
  EXPECT_GE(queue.status()->age_ms, 30);
}

TEST(Alarm, OnlyTheLatestTokenStops) {
  Alarm alarm;
  const std::stop_token first = alarm.after(std::chrono::hours(1));
  sleep_until_stopped(alarm.after(std::chrono::milliseconds(1)));
  EXPECT_FALSE(first.stop_requested());
}

TEST(Progress, StepsShareTheWhole) {
  std::vector<double> fractions;
  const Progress whole([&](double fraction) { fractions.push_back(fraction); });
  const Progress second_half = whole.between(0.5, 1);
  second_half.step(1, 4).report(0);
  second_half.step(1, 4).report(1);
  EXPECT_THAT(fractions, ElementsAre(0.625, 0.75));
}

}  // namespace
}  // namespace hopscope::test
