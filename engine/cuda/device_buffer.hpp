#pragma once

#include "engine/backend/backend.hpp"
#include "engine/cuda/resources.hpp"

namespace hopscope::cuda {

/// Memory from CUDA's stream-ordered pool, which makes and releases a picture per frame without stalling the GPU.
class DeviceBuffer final : public Buffer {
 public:
  DeviceBuffer(std::size_t floats, std::shared_ptr<const Stream> stream) : stream_(std::move(stream)) {
    check(cudaMallocAsync(&data_, floats * sizeof(float), stream_->get()), "allocate memory");
  }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer() override { cudaFreeAsync(data_, stream_->get()); }

  static float* floats_of(const Buffer& buffer) {
    return static_cast<float*>(static_cast<const DeviceBuffer&>(buffer).data_);
  }

  void read(std::size_t offset, std::span<float> out) const override {
    check(cudaMemcpyAsync(out.data(), floats_of(*this) + offset, out.size_bytes(), cudaMemcpyDeviceToHost,
                          stream_->get()),
          "download a result");
    stream_->synchronize();
  }
  void write(std::size_t offset, std::span<const float> values) override {
    check(cudaMemcpyAsync(floats_of(*this) + offset, values.data(), values.size_bytes(), cudaMemcpyHostToDevice,
                          stream_->get()),
          "upload columns");
    stream_->synchronize();
  }
  const float* host_data() const override { return nullptr; }

 private:
  std::shared_ptr<const Stream> stream_;
  void* data_ = nullptr;
};

}  // namespace hopscope::cuda
