#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

namespace hopscope::cpu {

/// Zeroed floats, aligned for any SIMD width, with a vector to spare at the end so that loops need no remainder.
class Floats {
 public:
  static constexpr std::size_t alignment = 64;

  explicit Floats(std::size_t count) : size_(count), memory_(new float[count + 2 * vector_floats]()) {
    // Aligned by hand: glibc cannot reuse the room of an aligned block for the next one once a small block has settled
    // beside it, so that a batch of files would take gigabytes.
    const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(memory_.get()) % alignment;
    data_ = memory_.get() + (alignment - misalignment) % alignment / sizeof(float);
  }
  float* data() { return data_; }
  const float* data() const { return data_; }
  std::size_t size() const { return size_; }
  void clear() { std::fill_n(data(), size_, 0.0F); }

 private:
  static constexpr std::size_t vector_floats = alignment / sizeof(float);

  std::size_t size_;
  std::unique_ptr<float[]> memory_;
  float* data_ = nullptr;
};

}  // namespace hopscope::cpu
