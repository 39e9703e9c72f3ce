#pragma once

#include "engine/source/recording.hpp"

namespace hopscope {

/// Full scale is 1 for floats, and 32768 for integers.
enum class SampleType { float32, float64, int16 };

constexpr std::int64_t bytes_of(SampleType type) {
  return type == SampleType::float64 ? 8 : (type == SampleType::float32 ? 4 : 2);
}

/// Rows of samples in memory that stays the caller's. Strides may be negative
/// or zero.
struct SampleArray {
  const void* data = nullptr;
  SampleType type = SampleType::float32;
  std::int64_t rows = 1;
  std::int64_t length = 0;
  std::int64_t row_stride_bytes = 0;
  std::int64_t sample_stride_bytes = 0;
  bool is_complex = false;  ///< Each sample is then two of the type.

  std::int64_t sample_bytes() const { return bytes_of(type) * (is_complex ? 2 : 1); }
  FrequencyAxis axis(double rate_hz) const {
    return is_complex ? FrequencyAxis::of_complex(rate_hz) : FrequencyAxis::of_real(rate_hz);
  }

  /// A row of an array in host memory, exactly as it is: NaN stays NaN.
  Signal row(std::int64_t index) const;
  /// An array in host memory as an input, with a channel for each row. What is
  /// not finite reads as zero, and is reported, as in a file. Throws UsageError
  /// past the limits.
  std::shared_ptr<const Recording> as_recording(double rate_hz) const;
  /// The same checks alone.
  void check_as_input(double rate_hz) const;
};

}  // namespace hopscope
