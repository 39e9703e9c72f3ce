#pragma once

#include <functional>
#include <mutex>

#include "engine/backend/cuda_module.hpp"
#include "engine/base/text.hpp"
#include "engine/scan/backends.hpp"
#include "engine/threads/scheduler.hpp"

namespace hopscope {

enum class BackendChoice { automatic, cuda, cpu };
template <>
struct EnumNames<BackendChoice> {
  static constexpr std::array names{"auto", "cuda", "cpu"};
};

/// Owns the back ends and the scheduler, and knows which back end to use. CUDA starts in the background while the CPU
/// works, and after a failure the CPU takes over. Any thread may call, and it outlives every job.
class Engine {
 public:
  using GpuLoader = std::function<std::shared_ptr<Backend>()>;
  enum class GpuState { off, starting, ready, unusable, failed };

  explicit Engine(
      BackendChoice choice, GpuLoader load_gpu = [] { return load_cuda_backend(); });

  Scheduler& scheduler() { return scheduler_; }
  BackendChoice choice() const { return choice_; }
  const std::shared_ptr<Backend>& cpu() const { return cpu_; }
  /// The GPU if it is ready, otherwise the CPU.
  std::shared_ptr<Backend> best() const;
  GpuState gpu_state() const;
  /// Why the GPU is not in use, as a clause: "no NVIDIA driver is installed".
  std::string gpu_problem() const;

  /// For a window: starts the GPU, tells `on_change` of each new state, and then prepares the slider's sizes.
  void start_gpu(std::function<void()> on_change);
  /// `on_change` is not called once this returns.
  void stop_reporting();
  /// For a window, which has `start_gpu`: no work waits for the GPU to start, or fails with it.
  void never_wait_for_gpu() { waits_for_gpu_ = false; }

  /// Where to run work that would take the CPU this long. It starts the GPU if that pays. Whoever has chosen `cuda` for
  /// a command gets a BackendError where it cannot run, and no CPU to fall back on.
  Backends backends_for(double cpu_ms);
  /// The same for many tiny jobs, each of which the CPU finishes before a GPU has begun.
  Backends backends_for_tiny_jobs();
  /// Throws that BackendError before any work has been done.
  void check_choice() { backends_for(0); }

  void report_gpu_failure(const std::string& reason);

 private:
  bool insists_on_gpu() const { return waits_for_gpu_ && choice_ == BackendChoice::cuda; }
  Backends best_with_fallback();
  void load_gpu();
  void report_change();

  const BackendChoice choice_;
  const GpuLoader load_gpu_;
  const std::shared_ptr<Backend> cpu_;
  std::atomic<bool> waits_for_gpu_ = true;
  mutable std::mutex mutex_;
  GpuState state_ = GpuState::off;
  std::shared_ptr<Backend> gpu_;
  std::string problem_ = "the CPU was chosen";
  std::mutex reporting_;
  std::function<void()> on_change_;
  std::once_flag loading_;
  Scheduler scheduler_;  ///< After all that jobs use, since it waits for them.
  JobQueue starter_{scheduler_, Priority::interactive, JobQueue::Order::latest_wins};
};

}  // namespace hopscope
