#pragma once

#include <map>
#include <mutex>
#include <span>

#include "engine/cuda/device_buffer.hpp"

namespace hopscope::cuda {

/// What a feature's kernels have of the GPU. All their work goes onto the back end's one stream, and so is in order.
class DeviceQueue {
 public:
  explicit DeviceQueue(std::shared_ptr<const WorkStream> stream) : stream_(std::move(stream)) {}

  const Stream& stream() const { return *stream_; }
  DeviceBuffer scratch(std::size_t floats) const { return {floats, stream_}; }

  /// A copy of a table in `memory`. It does not wait.
  template <class Value>
  std::span<const Value> send(std::span<const Value> values, DeviceMemory& memory) const {
    return {load_table(values, memory, *stream_), values.size()};
  }
  /// So many zeros in `memory`. It does not wait.
  template <class Value>
  Value* zeros(std::size_t count, DeviceMemory& memory) const {
    auto* const values = memory.reserve<Value>(count);
    check(cudaMemsetAsync(values, 0, count * sizeof(Value), stream_->get()), "clear memory");
    return values;
  }
  /// Waits for all work so far.
  template <class Value>
  void fetch(const Value* on_device, std::span<Value> out) const {
    stream_->download(on_device, out.data(), out.size_bytes());
  }

 private:
  std::shared_ptr<const WorkStream> stream_;
};

using KernelMaker = std::unique_ptr<Kernels> (*)(const DeviceQueue& queue);

/// By the name of each feature's interface.
inline std::map<std::string_view, KernelMaker>& kernel_makers() {
  static std::map<std::string_view, KernelMaker> makers;
  return makers;
}

/// Makes a feature's kernels known to the back end. Its result initialises a constant beside them, so that this happens
/// as the module loads, and the module needs no list of features.
template <class DeviceKernels>
bool register_kernels() {
  const KernelMaker make = [](const DeviceQueue& queue) -> std::unique_ptr<Kernels> {
    return std::make_unique<DeviceKernels>(queue);
  };
  return kernel_makers().emplace(DeviceKernels::name, make).second;
}

}  // namespace hopscope::cuda
