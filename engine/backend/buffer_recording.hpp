#pragma once

#include <stdexcept>

#include "engine/backend/buffer.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// One channel whose samples are in a back end's memory already. That back end analyses them where they are.
class BufferRecording final : public Recording {
 public:
  /// A GPU's buffer may hold 16-bit integers in place of floats. Only that GPU can then read them.
  BufferRecording(std::shared_ptr<const Buffer> samples, std::int64_t length, const FrequencyAxis& axis,
                  bool holds_int16 = false)
      : Recording(axis, 1), samples_(std::move(samples)), length_(length), holds_int16_(holds_int16) {}

  const Buffer& buffer() const { return *samples_; }
  std::int64_t length() const override { return length_; }
  bool is_read_once() const override { return true; }
  bool is_int16() const override { return holds_int16_; }
  void read(Range range, float* out) const override {
    if (holds_int16_) throw std::logic_error("These samples cannot leave the GPU.");
    samples_->read(range.begin * frame_values(), {out, static_cast<std::size_t>(range.size() * frame_values())});
  }

 private:
  std::shared_ptr<const Buffer> samples_;
  std::int64_t length_;
  bool holds_int16_;
};

}  // namespace hopscope
