#pragma once

#include "engine/backend/column_job.hpp"

namespace hopscope::cpu {

/// Keeps the disk ahead of the threads that compute some columns. Each of them reads a few kilobytes at a time for each
/// of its lanes, which the system does not foresee. The job must outlive it.
class DiskLead {
 public:
  DiskLead(const ColumnJob& job, ColumnRange columns, std::int64_t columns_per_task);

  /// Call it as each task starts, on any thread. It never waits for samples.
  void start_task(std::int64_t task, const std::stop_token& stop) const;

 private:
  const ColumnJob& job_;
  ColumnRange columns_;
  std::int64_t columns_per_task_;
  std::int64_t tasks_per_fetch_ = 0;  ///< 0 where fetching ahead would not pay.
};

}  // namespace hopscope::cpu
