#include "engine/session/engine.hpp"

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
    run([&](const std::shared_ptr<Backend>& backend) { backend->prepare(stop); });
  });
}

std::shared_ptr<Backend> Engine::for_work(double cpu_ms) {
  if (choice_ == BackendChoice::cuda || (choice_ == BackendChoice::automatic && cpu_ms > gpu_overhead_ms)) load_gpu();
  auto backend = best();
  if (choice_ == BackendChoice::cuda && !backend->is_gpu()) throw BackendError(gpu_problem());
  return backend;
}

void Engine::run(const std::function<void(const std::shared_ptr<Backend>&)>& work) {
  const auto backend = best();
  try {
    work(backend);
  } catch (const JobRefused&) {
    if (!backend->is_gpu()) throw;
    work(cpu_);
  } catch (const BackendError& error) {
    if (!backend->is_gpu()) throw;
    report_gpu_failure(error.what());
    work(cpu_);
  }
}

OnBackend Engine::runner() {
  return [this](const std::function<void(Backend&)>& work) {
    run([&](const std::shared_ptr<Backend>& backend) { work(*backend); });
  };
}

OnBackend Engine::runner_for(double cpu_ms) {
  const std::shared_ptr<Backend> backend = for_work(cpu_ms);
  if (choice_ != BackendChoice::cuda) return runner();
  return [backend](const std::function<void(Backend&)>& work) { work(*backend); };
}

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
