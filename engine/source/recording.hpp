#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/base/errors.hpp"
#include "engine/base/frequency_axis.hpp"
#include "engine/base/range.hpp"
#include "engine/source/calibration.hpp"
#include "engine/source/channel.hpp"
#include "engine/source/fault_report.hpp"
#include "engine/source/gaps.hpp"

namespace hopscope {

class FlacStream;
struct Origin;

/// The largest sample that integers of so many bits can hold.
constexpr float full_scale_of_bits(int bits) {
  return static_cast<float>(1 - 1 / static_cast<double>(std::int64_t{1} << (bits - 1)));
}

/// Stands for the unit of channels that are shown together and differ in theirs.
constexpr const char* several_units = "channel unit";

/// How 8-bit samples are stored.
struct ByteSamples {
  std::uint8_t flipped_bits = 0;  ///< Those that make a signed byte unsigned.
  float zero = 128;

  HOPSCOPE_HOST_DEVICE float value_of(std::uint8_t byte) const {
    return (static_cast<float>(byte ^ flipped_bits) - zero) / 128;
  }
};

/// Samples that any thread can read at any position. A recording may grow, but a sample never changes.
class Recording {
 public:
  Recording(double rate_hz, int channels, std::vector<ChannelTitle> titles = {})
      : Recording(FrequencyAxis::of_real(rate_hz), channels, std::move(titles)) {}
  Recording(const FrequencyAxis& axis, int channels, std::vector<ChannelTitle> titles = {})
      : axis_(axis), channels_(channels), titles_(std::move(titles)) {}
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  virtual ~Recording() = default;

  double rate_hz() const { return axis_.rate_hz; }
  /// For one that was retuned, this reaches over all its tunings.
  FrequencyAxis frequencies() const { return axis_; }
  bool is_complex() const { return axis_.is_complex; }
  int channels() const { return channels_; }
  /// In one sample of each channel.
  int frame_values() const { return channels_ * axis_.values_per_sample(); }
  /// One for each channel of measured data, and none for sound.
  const std::vector<ChannelTitle>& titles() const { return titles_; }
  /// Its samples are then numbers in their channel's unit, of any size.
  bool is_measured() const { return !titles_.empty(); }
  /// Empty for sound, and `unnamed_unit` where it names none. All together are in `several_units` where they differ.
  std::string unit_of(Channel channel) const;
  bool has_one_unit() const;
  /// In any case, and by a part of the name where only one has that. Throws UsageError.
  Channel channel_named(std::string_view name) const;

  /// Samples per channel so far.
  virtual std::int64_t length() const = 0;
  /// Samples before this one have been forgotten, and read as zeros. Only live input forgets.
  virtual std::int64_t oldest() const { return 0; }
  virtual bool is_growing() const { return false; }
  /// Such samples are costly to read, unless they have just been read.
  virtual bool is_decoded_on_demand() const { return false; }
  virtual bool has_many_files() const { return false; }
  /// No copy of its samples is worth keeping.
  virtual bool is_read_once() const { return false; }
  double duration_s() const { return static_cast<double>(length()) / rate_hz(); }

  /// All channels, interleaved and finite, for a range within [0, length()). A complex sample is I and then Q.
  /// Throws FileError.
  virtual void read(Range range, float* out) const = 0;
  /// Where this holds, read_int16 gives the samples as stored: 32768 times those of read.
  virtual bool is_int16() const { return false; }
  virtual void read_int16(Range /*range*/, std::int16_t* /*out*/) const {}
  /// Has the disk fetch samples that will soon be read, and does not wait for them. It is only a hint, which by default
  /// goes on to the recording's parts.
  virtual void read_ahead(SampleRange samples, const std::stop_token& stop) const;

  // These let a back end fetch the samples in the form in which they are stored.
  /// Null unless it is one stream of FLAC, sample for sample.
  virtual const FlacStream* flac() const { return nullptr; }
  /// Roughly how much of it, from 0 to 1, is decoded from FLAC as it is read.
  virtual double flac_share() const { return flac() != nullptr ? 1 : 0; }
  /// Set where read_bytes gives all channels as they are stored.
  virtual std::optional<ByteSamples> byte_samples() const { return std::nullopt; }
  virtual void read_bytes(Range /*range*/, std::byte* /*out*/) const {}
  /// False unless it is put together from other recordings. Then it lists, in order, those that these samples are from.
  virtual bool list_parts(SampleRange /*samples*/, std::vector<Origin>& /*parts*/) const { return false; }

  /// The largest magnitude that its encoding holds at this place. A sample that reaches it counts as clipped.
  virtual float full_scale_at(std::int64_t /*sample*/) const { return 1; }

  // Where its files differ in gain, a recording brings their samples to one scale, so that one calibration suits all.
  /// The same recording with each file's samples unchanged. Null where this one has them.
  virtual std::shared_ptr<const Recording> unscaled() const { return nullptr; }
  /// Those of its files, for the unchanged samples. Null where they all have the same.
  virtual const CalibrationMap* calibrations() const { return nullptr; }

  /// Empty unless the receiver was retuned. Then there is one for each centre frequency, in which the others' times
  /// are gaps, and only those have spectra.
  virtual std::span<const std::shared_ptr<const Recording>> tunings() const { return {}; }

  /// Never null. Their samples read as zeros. Reading may find more, and then the pointer changes.
  SharedGaps gaps() const;

  /// For what only reading can find, since opening a long file does not read it through.
  virtual FaultReport& faults() const { return faults_; }

 protected:
  void add_gaps(std::vector<Range> more) const;

 private:
  FrequencyAxis axis_;
  int channels_;
  std::vector<ChannelTitle> titles_;
  mutable FaultReport faults_;
  mutable std::mutex gaps_mutex_;
  mutable SharedGaps gaps_ = std::make_shared<const Gaps>();
};

/// One channel as it stood at some moment: its length stays fixed while the recording grows.
struct Signal {
  std::shared_ptr<const Recording> recording;
  Channel channel;
  std::int64_t length = 0;

  /// Throws UsageError where the recording has no such channel, or for a mix of channels in different units.
  static Signal of(std::shared_ptr<const Recording> recording, Channel channel = {});

  static std::vector<Signal> of_each(const std::shared_ptr<const Recording>& recording,
                                     const std::vector<Channel>& channels);

  double rate_hz() const { return recording->rate_hz(); }
  FrequencyAxis frequencies() const { return recording->frequencies(); }
  bool is_complex() const { return recording->is_complex(); }
  int values_per_sample() const { return frequencies().values_per_sample(); }
  std::string unit() const { return recording->unit_of(channel); }
  /// The samples from one time to another, as far as they lie in the signal.
  SampleRange samples_between(double start_s, double end_s) const;
  double duration_s() const { return static_cast<double>(length) / rate_hz(); }
  /// With each file's own sample values: see Recording::unscaled.
  Signal unscaled() const;

  /// Any range; zeros outside the signal. A complex sample takes two floats.
  void read_values(Range range, float* out) const;
  /// The same for work that knows only real samples. Throws UsageError for complex ones.
  void read(Range range, float* out) const;
  bool is_int16() const { return channel.is_single() && recording->is_int16(); }
  /// Only where is_int16(), and within the signal.
  void read_int16(Range range, std::int16_t* out) const;

  /// The same channel of the same recording, though it may have grown in between.
  bool same_source(const Signal& other) const { return recording == other.recording && channel == other.channel; }
  bool operator==(const Signal&) const = default;
};

/// Throws UsageError for complex samples: "WHAT has no meaning for IQ."
void require_real(const FrequencyAxis& axis, const Phrase& what);

}  // namespace hopscope
