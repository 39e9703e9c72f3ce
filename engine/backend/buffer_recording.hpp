#pragma once

#include "engine/backend/buffer.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// One channel whose samples are in a back end's memory already. That back end analyses them where they are.
class BufferRecording final : public Recording {
 public:
  BufferRecording(std::shared_ptr<const Buffer> samples, std::int64_t length, double rate_hz)
      : Recording(rate_hz, 1), samples_(std::move(samples)), length_(length) {}

  const Buffer& buffer() const { return *samples_; }
  std::int64_t length() const override { return length_; }
  bool is_read_once() const override { return true; }
  void read(Range range, float* out) const override {
    samples_->read(range.begin, {out, static_cast<std::size_t>(range.size())});
  }

 private:
  std::shared_ptr<const Buffer> samples_;
  std::int64_t length_;
};

}  // namespace hopscope
