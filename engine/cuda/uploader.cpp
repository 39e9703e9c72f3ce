#include "engine/cuda/uploader.hpp"

#include <algorithm>

#include "engine/base/stopwatch.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope::cuda {
namespace {

/// What one of several threads takes at a time. The GPU decodes all of a task's packets at once, so FLAC needs more.
std::int64_t task_samples_for(const Signal& signal) { return signal.recording->flac_share() > 0 ? 1 << 21 : 1 << 18; }

std::vector<SampleRange> cut_into_tasks(const std::vector<SampleRange>& ranges, std::int64_t task_samples) {
  std::vector<SampleRange> tasks;
  for (const SampleRange range : ranges) {
    for (auto first = range.begin; first < range.end; first += task_samples)
      tasks.push_back(range.within({first, first + task_samples}));
  }
  return tasks;
}

}  // namespace

Uploader::Uploader(const Stream& consumer, int feeders) : consumer_(consumer) {
  const int count = std::min(feeders, core_count());
  std::byte* const pinned = pinned_.reserve(count * Conveyor::pinned_bytes);
  for (int index = 0; index < count; ++index)
    feeders_.emplace_back(count == 1 ? consumer : streams_.emplace_back(), pinned + index * Conveyor::pinned_bytes);
}

StageTimes Uploader::send(const Signal& signal, const std::vector<SampleRange>& ranges, const SampleTarget& target,
                          const std::stop_token& stop) {
  if (ranges.empty()) return {};
  const Stopwatch stopwatch;
  const int most_threads = std::min(static_cast<int>(feeders_.size()), available_threads());
  const std::vector<SampleRange> tasks = most_threads > 1 ? cut_into_tasks(ranges, task_samples_for(signal)) : ranges;
  const int threads = static_cast<int>(std::min<std::size_t>(most_threads, tasks.size()));

  const auto send_task = [&](std::int64_t index, int worker) {
    const SampleRange task = tasks[index];
    std::byte* const place = target.place_of(task.begin);
    if (target.is_int16) return feeders_[worker].send_int16(signal, task, reinterpret_cast<std::int16_t*>(place), stop);
    feeders_[worker].send_floats(signal, task, reinterpret_cast<float*>(place), stop);
  };
  try {
    parallel_for(std::ssize(tasks), send_task, threads);
  } catch (...) {
    for (const Stream& stream : streams_) stream.synchronize();  // No stale samples may land after later ones.
    throw;
  }

  StageTimes times;
  for (int worker = 0; worker < threads; ++worker) {
    if (!streams_.empty()) sent_.order(streams_[worker], consumer_);
    times.read_ms += feeders_[worker].take_read_ms() / threads;
  }
  times.upload_ms = std::max(0.0, stopwatch.elapsed_ms() - times.read_ms);
  return times;
}

void Uploader::forget_samples() {
  for (Feeder& feeder : feeders_) feeder.forget_samples();
}

}  // namespace hopscope::cuda
