#pragma once

#include <functional>
#include <optional>

namespace hopscope {

struct OrderedTask {
  std::function<void(int worker)> work;  ///< On any thread. The worker is below available_threads().
  std::function<void()> finish;          ///< Afterwards, on the calling thread, in the order of the tasks.
};

/// Works through tasks on all cores until `next` has no more. It too is called on the calling thread, and only while
/// fewer than `most_unfinished` tasks are waiting or under way, which bounds their memory. A lone task has all cores to
/// itself. The earliest task's exception ends the work, and is thrown again here.
void run_in_order(const std::function<std::optional<OrderedTask>()>& next, std::size_t most_unfinished);

}  // namespace hopscope
