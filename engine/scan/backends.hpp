#pragma once

#include <atomic>
#include <functional>

#include "engine/backend/backend.hpp"

namespace hopscope {

/// Where one piece of work runs: on a single back end, or on a GPU with the CPU to fall back on. Any thread may call.
class Backends {
 public:
  using Work = std::function<void(const std::shared_ptr<Backend>& backend)>;
  /// Told why a GPU is of no more use. One that has only refused a job is not reported.
  using LossListener = std::function<void(const std::string& reason)>;

  // With a single back end, its failure is the work's.
  Backends(std::shared_ptr<Backend> only) : first_(std::move(only)) {}
  /// The back end must outlive this and all that the work makes.
  Backends(Backend& only) : first_(std::shared_ptr<Backend>(), &only) {}
  Backends(std::shared_ptr<Backend> gpu, std::shared_ptr<Backend> cpu, LossListener on_loss)
      : first_(std::move(gpu)), cpu_(std::move(cpu)), on_loss_(std::move(on_loss)) {}

  /// After a failure of the GPU, the CPU for all the rest.
  const std::shared_ptr<Backend>& current() const { return has_fallen_back_ ? cpu_ : first_; }
  /// Calls work(current()), and again with the CPU if the GPU fails.
  void run(const Work& work) const;

 private:
  std::shared_ptr<Backend> first_;
  std::shared_ptr<Backend> cpu_;
  LossListener on_loss_;
  mutable std::atomic<bool> has_fallen_back_ = false;
};

}  // namespace hopscope
