#pragma once

#include <algorithm>
#include <memory>
#include <span>

namespace hopscope {

/// Floats in a back end's own memory. Any thread may read or release a buffer.
class Buffer {
 public:
  enum class Contents { undefined, zeros };

  virtual ~Buffer() = default;
  virtual void read(std::size_t offset, std::span<float> out) const = 0;
  virtual void write(std::size_t offset, std::span<const float> values) = 0;
  /// Null where the floats are on a GPU.
  virtual const float* host_data() const = 0;
};

/// The CPU's buffer.
class HostBuffer final : public Buffer {
 public:
  HostBuffer(std::size_t floats, Contents contents)
      : owned_(contents == Contents::zeros ? std::make_unique<float[]>(floats)
                                           : std::make_unique_for_overwrite<float[]>(floats)),
        data_(owned_.get()) {}
  /// The memory must outlive it.
  explicit HostBuffer(float* borrowed) : data_(borrowed) {}

  /// Only for a buffer of this kind.
  static float* floats_of(Buffer& buffer) { return static_cast<HostBuffer&>(buffer).data_; }
  /// A buffer of so many floats as it is, or a copy of it if it is on a GPU.
  static std::shared_ptr<const Buffer> fetch(std::shared_ptr<const Buffer> buffer, std::size_t floats) {
    if (buffer->host_data() != nullptr) return buffer;
    auto copy = std::make_shared<HostBuffer>(floats, Contents::undefined);
    buffer->read(0, {floats_of(*copy), floats});
    return copy;
  }

  void read(std::size_t offset, std::span<float> out) const override {
    std::copy_n(data_ + offset, out.size(), out.begin());
  }
  void write(std::size_t offset, std::span<const float> values) override {
    std::copy(values.begin(), values.end(), data_ + offset);
  }
  const float* host_data() const override { return data_; }

 private:
  std::unique_ptr<float[]> owned_;
  float* data_;
};

}  // namespace hopscope
