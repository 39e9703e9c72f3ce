#include "engine/scan/engine.hpp"

#include "engine/base/errors.hpp"
#include "engine/cpu/cpu_backend.hpp"

namespace hopscope {
namespace {

/// What starting and ending CUDA adds to a process, with the upload of a long file.
constexpr double gpu_overhead_ms = 400;

}  // namespace

Engine::Engine(BackendChoice choice, GpuLoader load_gpu)
    : choice_(choice), load_gpu_(std::move(load_gpu)), cpu_(make_cpu_backend()) {}

std::shared_ptr<Backend> Engine::best() const {
  const std::scoped_lock lock(mutex_);
  return gpu_ ? gpu_ : cpu_;
}

Engine::GpuState Engine::gpu_state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

std::string Engine::gpu_problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

void Engine::load_gpu() {
  std::call_once(loading_, [this] {
    std::shared_ptr<Backend> gpu;
    std::string problem;
    try {
      gpu = load_gpu_();
    } catch (const std::exception& error) {
      problem = error.what();
    }
    const std::scoped_lock lock(mutex_);
    gpu_ = gpu;
    problem_ = problem;
    state_ = gpu ? GpuState::ready : GpuState::unusable;
  });
}

void Engine::start_gpu(std::function<void()> on_change) {
  if (choice_ == BackendChoice::cpu) return;
  {
    const std::scoped_lock lock(mutex_, reporting_);
    state_ = GpuState::starting;
    problem_ = "CUDA is still starting";
    on_change_ = std::move(on_change);
  }
  starter_.submit([this](const std::stop_token& stop, const Progress&) {
    load_gpu();
    report_change();
    best_with_fallback().run([&](const std::shared_ptr<Backend>& backend) { backend->prepare(stop); });
  });
}

Backends Engine::best_with_fallback() {
  return {best(), cpu_, [this](const std::string& reason) { report_gpu_failure(reason); }};
}

Backends Engine::backends_for(double cpu_ms) {
  const bool gpu_pays = waits_for_gpu_ && choice_ == BackendChoice::automatic && cpu_ms > gpu_overhead_ms;
  if (insists_on_gpu() || gpu_pays) load_gpu();
  if (!insists_on_gpu()) return best_with_fallback();
  if (!best()->is_gpu()) throw BackendError(gpu_problem());
  return best();
}

Backends Engine::backends_for_tiny_jobs() { return insists_on_gpu() ? backends_for(0) : Backends(cpu_); }

void Engine::report_gpu_failure(const std::string& reason) {
  std::shared_ptr<Backend> failed;  // Released after the lock, since that may wait for the device.
  {
    const std::scoped_lock lock(mutex_);
    if (!gpu_) return;
    failed.swap(gpu_);
    state_ = GpuState::failed;
    problem_ = reason;
  }
  report_change();
}

void Engine::report_change() {
  const std::scoped_lock lock(reporting_);
  if (on_change_) on_change_();
}

void Engine::stop_reporting() {
  const std::scoped_lock lock(reporting_);
  on_change_ = nullptr;
}

}  // namespace hopscope
