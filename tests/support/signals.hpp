#pragma once

#include <algorithm>

#include <cstring>
#include <random>
#include <vector>

#include "engine/source/iq_recording.hpp"
#include "engine/source/recording.hpp"
#include "engine/source/synth.hpp"

namespace hopscope::test {

class MemoryRecording final : public Recording {
 public:
  /// With `int16`, the samples must be whole multiples of 1/32768.
  MemoryRecording(std::vector<float> samples, int rate_hz, int channels, bool int16)
      : Recording(rate_hz, channels), samples_(std::move(samples)), int16_(int16) {}

  std::int64_t length() const override { return std::ssize(samples_) / channels(); }
  void read(Range range, float* out) const override {
    std::copy_n(&samples_.at(range.begin * channels()), range.size() * channels(), out);
  }
  bool is_int16() const override { return int16_; }
  void read_int16(Range range, std::int16_t* out) const override {
    for (auto i = range.begin * channels(); i < range.end * channels(); ++i)
      *out++ = static_cast<std::int16_t>(samples_.at(i) * 32768);
  }

 private:
  std::vector<float> samples_;
  bool int16_;
};

inline Signal signal_of(std::vector<float> samples, int rate_hz = 48000, bool int16 = false) {
  return Signal::of(std::make_shared<MemoryRecording>(std::move(samples), rate_hz, 1, int16));
}

/// From I and Q in turn.
inline Signal iq_of(std::vector<float> values, int rate_hz = 48000, double center_hz = 0, bool int16 = false) {
  const Tuning tuning{0, center_hz};
  return Signal::of(as_iq(std::make_shared<MemoryRecording>(std::move(values), rate_hz, 2, int16), {&tuning, 1}));
}

inline Signal signal_of(const SynthSpec& spec) { return Signal::of(synthesise(spec)); }

inline SynthSpec sine(double hz, double dbfs = 0, double duration_s = 1, double rate_hz = 48000) {
  return {{{hz, dbfs}}, {}, {}, {}, rate_hz, duration_s};
}

/// Close tones, a sweep and clicks, over noise.
inline SynthSpec mixture() {
  return {{{3000, -24}, {3060, -24}, {440, -18}}, SynthSpec::Chirp{200, 22000, -20}, -66, 2, 48000, 8};
}

/// Uniform in [-0.5, 0.5), on the 16-bit grid.
inline std::vector<float> noise(std::int64_t length, unsigned seed = 1) {
  std::minstd_rand random(seed);
  std::vector<float> samples(length);
  for (float& sample : samples) sample = static_cast<float>(random() >> 8 & 0x7FFF) / 32768 - 0.5F;
  return samples;
}

inline std::vector<float> samples_of(const Signal& signal) {
  std::vector<float> samples(signal.length);
  signal.read({0, signal.length}, samples.data());
  return samples;
}

}  // namespace hopscope::test
