#pragma once

#include <mutex>
#include <vector>

#include "engine/source/recording.hpp"

namespace hopscope {

/// The latest stretch of a live input, in a ring of fixed size. Positions count from the start of the capture.
class LiveHistory final : public Recording {
 public:
  static constexpr std::int64_t default_samples = 1 << 25;  ///< Over all channels: 11 minutes of mono at 48 kHz.
  LiveHistory(int rate_hz, int channels, std::int64_t samples = default_samples);

  /// Whole frames, interleaved. Values that are not finite become zero.
  void append(std::span<float> samples);
  std::int64_t length() const override { return length_; }
  /// Devices deliver floats, whatever their converters have. Few have less than 16 bits.
  float full_scale_at(std::int64_t /*sample*/) const override { return full_scale_of_bits(16); }
  std::int64_t oldest() const override { return std::max<std::int64_t>(0, length_ - capacity_); }
  bool is_growing() const override { return true; }
  void read(Range range, float* out) const override;

 private:
  std::int64_t capacity_;  ///< In frames.
  mutable std::mutex mutex_;
  std::unique_ptr<float[]> ring_;
  std::atomic<std::int64_t> length_ = 0;
};

/// What a history holds once nothing more is appended, as an ordinary recording that starts at 0.
std::shared_ptr<const Recording> finished_recording(std::shared_ptr<const LiveHistory> history);

/// Notices samples that never arrived, by comparing their count with the clock.
class DropDetector {
 public:
  /// Returns the seconds newly found missing. `clock_s` is a steady clock, and `received_s` the total so far.
  double observe(double clock_s, double received_s);

 private:
  double usual_lag_s_ = 1e300;
  double least_lag_s_ = 1e300;
  double period_end_s_ = 0;
};

}  // namespace hopscope
