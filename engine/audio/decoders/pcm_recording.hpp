#pragma once

#include <mutex>

#include "engine/audio/writing/sound_file.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// How uncompressed samples are stored.
struct PcmFormat {
  int encoding = SF_FORMAT_PCM_16;  ///< A libsndfile subtype.
  bool big_endian = false;
  int rate_hz = 0;
  int channels = 0;
  int unused_top_bits = 0;  ///< Of a 32-bit word whose sample sits at the bottom.

  double exact_rate_hz = 0;  ///< Set where the rate is not whole.

  bool is_unsigned = false;  ///< For 16 and 32 bits, which libsndfile knows only with a sign.
  bool is_complex = false;   ///< Each two of its channels are an I and a Q.

  /// With the rate as near as whole hertz get, and exactly.
  PcmFormat at_rate(double hz) const;
  double true_rate_hz() const { return exact_rate_hz > 0 ? exact_rate_hz : rate_hz; }
  int frame_bytes() const;
  bool is_float() const { return encoding == SF_FORMAT_FLOAT || encoding == SF_FORMAT_DOUBLE; }
  bool operator==(const PcmFormat&) const = default;
};

/// The libsndfile subtype for signed integers or floats of this many bytes, or 0.
int pcm_encoding(std::int64_t bytes, bool is_float);

/// The sample formats of headerless data, by ffmpeg's names: "s16le", "f32be", "u8", ...; and of IQ, such as "cu8".
std::span<const char* const> raw_format_names();
/// An I and its Q count as one of the channels. Throws UsageError.
PcmFormat parse_raw_format(std::string_view name, double rate_hz, int channels);
std::string raw_format_name(const PcmFormat& format);

/// Samples read from their file on demand, so that any length opens at once and takes no memory.
class PcmRecording final : public Recording {
 public:
  /// `full_scale` is 0 where the samples use all of their encoding's bits.
  PcmRecording(Splice data, const PcmFormat& format, float full_scale = 0);

  std::int64_t length() const override { return length_; }
  void read(Range range, float* out) const override;
  void read_ahead(SampleRange samples, const std::stop_token& stop) const override;
  /// Like read, but returns how many samples were not finite instead of reporting them.
  std::int64_t read_counting(Range range, float* out) const;
  /// Leaves such samples unreported, since opening has warned of them.
  void expect_non_finite() { expects_non_finite_ = true; }
  float full_scale_at(std::int64_t /*sample*/) const override { return full_scale_; }

  bool is_int16() const override;
  void read_int16(Range range, std::int16_t* out) const override;

  std::optional<ByteSamples> byte_samples() const override;
  void read_bytes(Range range, std::byte* out) const override;

 private:
  /// For the commonest integers, which need no decoder, and so no lock and no seek.
  template <class Stored, class WriteFloats>
  void convert(Range range, float* out, WriteFloats write_floats) const;
  void decode(Range range, float* out) const;

  Splice data_;
  PcmFormat format_;
  float full_scale_;
  std::int64_t length_;
  std::atomic<bool> expects_non_finite_ = false;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<SoundFile>> idle_decoders_;  ///< Each reading thread borrows one.
};

}  // namespace hopscope
