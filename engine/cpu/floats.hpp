#pragma once

#include <algorithm>
#include <memory>
#include <new>

namespace hopscope::cpu {

/// Zeroed floats, aligned for any SIMD width, with a vector to spare at the end so that loops need no remainder.
class Floats {
 public:
  static constexpr std::size_t alignment = 64;

  explicit Floats(std::size_t count) : size_(count), data_(new (std::align_val_t{alignment}) float[count + 16]()) {}
  float* data() { return data_.get(); }
  const float* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  void clear() { std::fill_n(data(), size_, 0.0F); }

 private:
  struct Free {
    void operator()(float* data) const { ::operator delete[](data, std::align_val_t{alignment}); }
  };
  std::size_t size_;
  std::unique_ptr<float[], Free> data_;
};

}  // namespace hopscope::cpu
