#include "engine/cpu/disk_lead.hpp"

#include <algorithm>
#include <cmath>

namespace hopscope::cpu {
namespace {

// In values of all channels together.
constexpr double least_fetch_values = 1 << 22;
constexpr double most_fetch_values = 1 << 27;  ///< More might leave the system's cache before it is read.
constexpr std::int64_t fetches_ahead = 3;

/// A preview reads only a few frames here and there.
bool reads_most_samples(const ColumnJob& job) {
  const auto read_samples = job.grid.frames_per_column * std::min<std::int64_t>(job.frames.hop, job.frames.size);
  return 4 * static_cast<double>(read_samples) >= job.grid.step * static_cast<double>(job.frames.hop);
}

}  // namespace

DiskLead::DiskLead(const ColumnJob& job, ColumnRange columns, std::int64_t columns_per_task)
    : job_(job), columns_(columns), columns_per_task_(columns_per_task) {
  const double task_values =
      job.grid.step * static_cast<double>(columns_per_task * job.frames.hop * job.signal.recording->frame_values());
  if (!reads_most_samples(job) || task_values > most_fetch_values) return;
  const std::int64_t tasks = std::llround(std::ceil(least_fetch_values / task_values));
  // Work that one fetch would cover gets no lead from it.
  if (columns.size() > fetches_ahead * tasks * columns_per_task) tasks_per_fetch_ = tasks;
}

void DiskLead::start_task(std::int64_t task, const std::stop_token& stop) const {
  if (tasks_per_fetch_ == 0 || task % tasks_per_fetch_ != 0) return;
  const std::int64_t end_task = task + fetches_ahead * tasks_per_fetch_;
  const std::int64_t first_task = task == 0 ? 0 : end_task - tasks_per_fetch_;
  const ColumnRange columns =
      columns_.within({columns_.begin + first_task * columns_per_task_, columns_.begin + end_task * columns_per_task_});
  if (columns.empty()) return;

  const SampleRange samples = job_.frames.samples(job_.frames_of(columns));
  const auto fetch = [&](const Signal& signal) {
    if (const SampleRange own = samples.within({0, signal.length}); !own.empty())
      signal.recording->read_ahead(own, stop);
  };
  fetch(job_.signal);
  if (job_.partner && job_.partner->signal.recording != job_.signal.recording) fetch(job_.partner->signal);
}

}  // namespace hopscope::cpu
