#include "engine/cuda/device_limits.hpp"

#include <algorithm>
#include <cstdlib>

#include "engine/cuda/resources.hpp"

namespace hopscope::cuda {
namespace {

int attribute(cudaDeviceAttr name) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, name, current_device()), "describe the device");
  return value;
}

DeviceLimits find_limits() {
  const std::int64_t own_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  const char* const text = std::getenv("HOPSCOPE_GPU_SHARED_KB");
  const std::int64_t forced_kb = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  const bool is_forced = forced_kb > 0 && forced_kb <= own_bytes / 1024;
  return {.multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
          .block_shared_bytes = static_cast<int>(is_forced ? forced_kb * 1024 : own_bytes),
          .has_memory_pools =
              attribute(cudaDevAttrMemoryPoolsSupported) != 0 && std::getenv("HOPSCOPE_GPU_NO_POOLS") == nullptr};
}

}  // namespace

const DeviceLimits& device_limits() {
  return once_per_device([] { return find_limits(); });
}

}  // namespace hopscope::cuda
