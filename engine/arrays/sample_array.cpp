#include "engine/arrays/sample_array.hpp"

#include <fmt/core.h>

#include <cstring>

#include "engine/audio/writing/sound_file.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"

namespace hopscope {
namespace {

/// Interleaves the rows. The array need not be aligned.
template <class Stored, class Wanted>
void copy_samples(const SampleArray& array, Range range, Wanted* out) {
  const auto at = [](const std::byte* place) {
    Stored sample = 0;
    std::memcpy(&sample, place, sizeof sample);
    constexpr bool is_scaled = std::is_integral_v<Stored> && !std::is_integral_v<Wanted>;
    return is_scaled ? static_cast<Wanted>(static_cast<float>(sample) / 32768) : static_cast<Wanted>(sample);
  };
  const std::int64_t count = range.size();
  const std::int64_t stride = array.sample_stride_bytes;
  const std::int64_t parts = array.is_complex ? 2 : 1;
  for (std::int64_t row = 0; row < array.rows; ++row) {
    const auto* const first =
        static_cast<const std::byte*>(array.data) + row * array.row_stride_bytes + range.begin * stride;
    if (array.rows == 1 && stride == array.sample_bytes()) {  // The usual case, which then runs in SIMD.
      for (std::int64_t n = 0; n < count * parts; ++n) out[n] = at(first + n * sizeof(Stored));
      continue;
    }
    for (std::int64_t part = 0; part < parts; ++part) {
      for (std::int64_t n = 0; n < count; ++n)
        out[(n * array.rows + row) * parts + part] = at(first + n * stride + part * sizeof(Stored));
    }
  }
}

class ArrayRecording final : public Recording {
 public:
  enum class NonFinite { stays, is_zero };

  ArrayRecording(const SampleArray& array, double rate_hz, NonFinite rule)
      : Recording(array.axis(rate_hz), static_cast<int>(array.rows)), array_(array), rule_(rule) {}

  std::int64_t length() const override { return array_.length; }
  /// It lasts for one call, after which a copy on the GPU would only take up
  /// memory.
  bool is_read_once() const override { return true; }
  float full_scale_at(std::int64_t /*sample*/) const override { return is_int16() ? full_scale_of_bits(16) : 1; }

  void read(Range range, float* out) const override {
    if (is_int16()) return copy_samples<std::int16_t>(array_, range, out);
    array_.type == SampleType::float64 ? copy_samples<double>(array_, range, out)
                                       : copy_samples<float>(array_, range, out);
    if (rule_ == NonFinite::is_zero &&
        zero_non_finite({out, static_cast<std::size_t>(range.size() * frame_values())}) > 0)
      faults().report("Some samples are NaN or infinite and read as zero.");
  }

  bool is_int16() const override { return array_.type == SampleType::int16; }
  void read_int16(Range range, std::int16_t* out) const override { copy_samples<std::int16_t>(array_, range, out); }

 private:
  SampleArray array_;
  NonFinite rule_;
};

}  // namespace

Signal SampleArray::row(std::int64_t index) const {
  SampleArray one = *this;
  one.data = static_cast<const std::byte*>(data) + index * row_stride_bytes;
  one.rows = 1;
  return Signal::of(std::make_shared<ArrayRecording>(one, 1, ArrayRecording::NonFinite::stays));
}

void SampleArray::check_as_input(double rate_hz) const {
  if (!(rate_hz >= 1 && rate_hz <= limits::max_rate_hz))
    throw UsageError({Setting{"rate"}, fmt::format(" must be from 1 to {} Hz, not {}.", limits::max_rate_hz, rate_hz)});
  if (rows == 0 || length == 0) throw UsageError("The array has no samples.");
  if (length > limits::max_frames) throw UsageError("The array is longer than the limit of 2^42 samples.");
  if (rows > limits::max_channels || rows > length) {
    throw UsageError(
        fmt::format("An array of {} by {} would have {} channels. "
                    "Its shape must be (channels, samples), "
                    "with at most {} channels: transpose it.",
                    rows, length, rows, limits::max_channels));
  }
}

std::shared_ptr<const Recording> SampleArray::as_recording(double rate_hz) const {
  check_as_input(rate_hz);
  return std::make_shared<ArrayRecording>(*this, rate_hz, ArrayRecording::NonFinite::is_zero);
}

}  // namespace hopscope
