#pragma once

#include <cstdint>
#include <functional>

#include "engine/platform/process.hpp"

namespace hopscope {

/// Threads that a parallel_for started here would use at most: 1 inside another parallel_for.
int available_threads();

/// Calls body(task, worker) for each task in [0, tasks), with worker < min(available_threads(), max_workers).
/// Worker 0 is the calling thread. The first exception ends the loop and is thrown again here.
///
/// The threads last only for the call. So they have the caller's priority, which those of a shared pool would not.
void parallel_for(std::int64_t tasks, const std::function<void(std::int64_t task, int worker)>& body,
                  int max_workers = 1024);

}  // namespace hopscope
