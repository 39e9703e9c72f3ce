#pragma once

#include "engine/backend/backend.hpp"
#include "engine/cuda/device_limits.hpp"
#include "engine/cuda/work_stream.hpp"

namespace hopscope::cuda {

/// Memory from CUDA's stream-ordered pool, which makes and releases a picture per frame without stalling the GPU.
/// Where there is no pool, releasing waits for the device.
class DeviceBuffer final : public Buffer {
 public:
  DeviceBuffer(std::size_t floats, std::shared_ptr<const WorkStream> stream) : stream_(std::move(stream)) {
    const std::size_t bytes = floats * sizeof(float);
    check(is_pooled_ ? cudaMallocAsync(&data_, bytes, stream_->get()) : cudaMalloc(&data_, bytes), "allocate memory");
  }
  /// The memory stays the caller's.
  DeviceBuffer(void* borrowed, std::shared_ptr<const WorkStream> stream)
      : stream_(std::move(stream)), is_owned_(false), data_(borrowed) {}
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer() override {
    if (is_owned_) is_pooled_ ? cudaFreeAsync(data_, stream_->get()) : cudaFree(data_);
  }

  static float* floats_of(const Buffer& buffer) {
    return static_cast<float*>(static_cast<const DeviceBuffer&>(buffer).data_);
  }

  void read(std::size_t offset, std::span<float> out) const override {
    stream_->download(floats_of(*this) + offset, out.data(), out.size_bytes());
  }
  void write(std::size_t offset, std::span<const float> values) override {
    check(cudaMemcpyAsync(floats_of(*this) + offset, values.data(), values.size_bytes(), cudaMemcpyHostToDevice,
                          stream_->get()),
          "upload columns");
    // The values have been taken by now, and only other streams could see the buffer too early.
    if (!stream_->is_borrowed()) stream_->synchronize();
  }
  const float* host_data() const override { return nullptr; }

 private:
  std::shared_ptr<const WorkStream> stream_;
  bool is_pooled_ = device_limits().has_memory_pools;
  bool is_owned_ = true;
  void* data_ = nullptr;
};

}  // namespace hopscope::cuda
