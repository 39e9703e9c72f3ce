#pragma once

#include <stop_token>

#include "engine/base/progress.hpp"
#include "engine/scan/engine.hpp"
#include "engine/threads/parallel.hpp"

/// One function for each thing that a user can ask for. Commands and the window both call these, and add only their
/// own way to ask and to show. Each function chooses its back end, and throws UsageError, FileError or Cancelled; or
/// BackendError, where `cuda` was chosen for a command and fails.
namespace hopscope::api {

/// What every such function needs beside its subject.
struct Call {
  Engine& engine;
  std::stop_token stop = {};
  Progress progress = {};
  /// How many calls like this one are to be made one after another, itself included. Starting a GPU may pay only for
  /// all of them.
  double like_calls = 1;

  /// For work that would take the CPU this long.
  Backends backends(double cpu_ms = 0) const {
    constexpr double least_ms_on_one_core = 2;  // Less does not repay the trip to a GPU.
    if (like_calls > 1 && cpu_ms * available_threads() < least_ms_on_one_core) return engine.backends_for_tiny_jobs();
    return engine.backends_for(cpu_ms * like_calls);
  }
  /// The same call for one of several equal steps. It must not outlive this one.
  Call step(std::size_t index, std::size_t count) const {
    return {engine, stop, progress.step(index, count), like_calls};
  }
};

}  // namespace hopscope::api
