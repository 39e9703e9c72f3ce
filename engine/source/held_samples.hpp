#pragma once

#include <algorithm>
#include <span>

#include "engine/source/recording.hpp"

namespace hopscope {

/// Samples in memory. They must outlive it.
class HeldSamples final : public Recording {
 public:
  HeldSamples(std::span<const float> values, const FrequencyAxis& axis) : Recording(axis, 1), values_(values) {}

  std::int64_t length() const override { return std::ssize(values_) / frame_values(); }
  bool is_read_once() const override { return true; }
  void read(Range range, float* out) const override {
    std::copy_n(values_.data() + range.begin * frame_values(), range.size() * frame_values(), out);
  }

 private:
  std::span<const float> values_;
};

}  // namespace hopscope
