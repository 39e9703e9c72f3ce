#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "engine/base/range.hpp"

namespace hopscope {

/// Samples that any thread can read at any position. A recording may grow, but a sample never changes.
class Recording {
 public:
  Recording(int rate_hz, int channels) : rate_hz_(rate_hz), channels_(channels) {}
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  virtual ~Recording() = default;

  int rate_hz() const { return rate_hz_; }
  int channels() const { return channels_; }
  /// Samples per channel so far.
  virtual std::int64_t length() const = 0;
  /// Samples before this one have been forgotten, and read as zeros. Only live input forgets.
  virtual std::int64_t oldest() const { return 0; }
  virtual bool is_growing() const { return false; }
  double duration_s() const { return static_cast<double>(length()) / rate_hz_; }

  /// All channels, interleaved and finite, for a range within [0, length()). Throws FileError.
  virtual void read(Range range, float* out) const = 0;
  /// Where this holds, read_int16 gives the samples as stored: 32768 times those of read.
  virtual bool is_int16() const { return false; }
  virtual void read_int16(Range /*range*/, std::int16_t* /*out*/) const {}

 private:
  int rate_hz_;
  int channels_;
};

/// One channel of a recording (from 0), or one made from its channels.
struct Channel {
  static constexpr int mix = -1;   ///< The mean of all channels.
  static constexpr int side = -2;  ///< Half the difference of the first two.
  static constexpr int all = -3;   ///< A choice that stands for every channel; never part of a Signal.
  int index = 0;

  bool operator==(const Channel&) const = default;
};

/// "2", "mix", "side" or "all". Throws UsageError.
Channel parse_channel(std::string_view text);
std::string to_string(Channel channel);

/// One channel as it stood at some moment: its length stays fixed while the recording grows.
struct Signal {
  std::shared_ptr<const Recording> recording;
  Channel channel;
  std::int64_t length = 0;

  /// Throws UsageError where the recording has no such channel.
  static Signal of(std::shared_ptr<const Recording> recording, Channel channel = {});

  double rate_hz() const { return recording->rate_hz(); }
  double duration_s() const { return static_cast<double>(length) / rate_hz(); }
  /// Any range; zeros outside the signal.
  void read(Range range, float* out) const;
  bool is_int16() const { return channel.index >= 0 && recording->is_int16(); }
  /// Only where is_int16(), and within the signal.
  void read_int16(Range range, std::int16_t* out) const;

  bool operator==(const Signal&) const = default;
};

}  // namespace hopscope
