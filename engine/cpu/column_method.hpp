#pragma once

#include "engine/cpu/frame_walker.hpp"

namespace hopscope::cpu {

/// One thread's way of turning frames into pooled columns. Each method is one file.
class ColumnMethod {
 public:
  virtual ~ColumnMethod() = default;
  /// Writes job.values floats for each of at most columns_per_task columns.
  virtual void compute(ColumnRange columns, float* out, const std::stop_token& stop) = 0;
  virtual double read_ms() const = 0;
};

struct MethodPlan {
  std::int64_t columns_per_task;
  std::unique_ptr<ColumnMethod> (*make)(const ColumnJob& job, const FrameFft& fft);
};

/// The STFT and the multitaper method: power summed over the tapers, then pooled.
MethodPlan plan_power_method(const ColumnJob& job, const FrameFft& fft);
/// For the kinds that hold one frame, and for pooled columns of one frame where it is quicker. Nothing for others.
std::optional<MethodPlan> plan_frame_method(const ColumnJob& job, const FrameFft& fft);

/// For the kinds that hold CrossSums.
MethodPlan plan_cross_method(const ColumnJob& job, const FrameFft& fft);
MethodPlan plan_reassigned_method(const ColumnJob& job, const FrameFft& fft);

}  // namespace hopscope::cpu
