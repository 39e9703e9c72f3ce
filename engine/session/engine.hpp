#pragma once

#include <functional>
#include <mutex>

#include "engine/base/scheduler.hpp"
#include "engine/base/text.hpp"
#include "engine/render/cuda_module.hpp"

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
  /// For a command: whichever back end finishes first, given what the CPU would need. With `cuda` chosen, it
  /// throws BackendError where that cannot run.
  std::shared_ptr<Backend> for_work(double cpu_ms);

  /// Calls work(best()), and again on the CPU if the GPU fails. A GPU that was only short of memory stays in use.
  void run(const std::function<void(const std::shared_ptr<Backend>&)>& work);
  /// That as a value, for work that needs only a reference.
  OnBackend runner();
  /// The same after for_work, for a command. Whoever has chosen `cuda` hears of its failure instead.
  OnBackend runner_for(double cpu_ms);

  void report_gpu_failure(const std::string& reason);

 private:
  void load_gpu();
  void report_change();

  const BackendChoice choice_;
  const GpuLoader load_gpu_;
  const std::shared_ptr<Backend> cpu_;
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
