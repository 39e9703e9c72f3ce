#pragma once

#include <array>
#include <mutex>

#include "engine/cuda/resources.hpp"

namespace hopscope::cuda {

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "find its device");
  return device;
}

/// What `find` gives on the current device. Each lambda is called only once for each device.
template <class Find>
const auto& once_per_device(Find find) {
  constexpr int most_devices = 64;
  static std::array<std::pair<std::once_flag, decltype(find())>, most_devices> found;
  auto& entry = found.at(current_device());
  std::call_once(entry.first, [&] { entry.second = find(); });
  return entry.second;
}

struct DeviceLimits {
  int multiprocessors = 0;
  int block_shared_bytes = 0;     ///< The most that one block may ask for.
  bool has_memory_pools = false;  ///< The oldest GPUs have none.
};

/// Of the current device. To try what an older GPU would run, HOPSCOPE_GPU_SHARED_KB lowers the shared memory, and
/// HOPSCOPE_GPU_NO_POOLS takes away the pools.
const DeviceLimits& device_limits();

/// How many blocks of a kernel the device runs at once; 0 where one needs more shared memory than there is.
/// This loads the kernel, and grants it all shared memory.
template <class Kernel>
int resident_blocks(Kernel kernel, int threads, int shared_bytes) {
  const DeviceLimits& limits = device_limits();
  if (shared_bytes > limits.block_shared_bytes) return 0;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limits.block_shared_bytes),
        "load a kernel");
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes), "load a kernel");
  return each * limits.multiprocessors;
}

}  // namespace hopscope::cuda
