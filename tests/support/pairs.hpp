#pragma once

#include <numbers>
#include <random>

#include "engine/cross/transfer.hpp"

namespace hopscope::test {

/// Two channels at 48 kHz.
class StereoRecording final : public Recording {
 public:
  StereoRecording(std::vector<float> left, std::vector<float> right, std::vector<Range> gaps = {})
      : Recording(48000, 2), left_(std::move(left)), right_(std::move(right)) {
    add_gaps(std::move(gaps));
  }

  std::int64_t length() const override { return std::ssize(left_); }
  void read(Range range, float* out) const override {
    for (auto n = range.begin; n < range.end; ++n) {
      *out++ = left_[n];
      *out++ = right_[n];
    }
  }

 private:
  std::vector<float> left_;
  std::vector<float> right_;
};

inline SignalPair pair_of(std::vector<float> a, std::vector<float> b, std::vector<Range> gaps = {}) {
  return SignalPair::of_channels(std::make_shared<StereoRecording>(std::move(a), std::move(b), std::move(gaps)));
}

/// Overlapping chirps at random places, which can be sampled at any delay without interpolating.
inline std::vector<float> chirps(std::size_t length, double delay_samples, double gain, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> share(0, 1);
  std::vector<float> sound(length);
  for (std::size_t count = 0; count < length / 300; ++count) {
    const double middle = delay_samples + share(random) * static_cast<double>(length);
    const double cycles_per_sample = 0.03 + 0.37 * share(random);
    const double sweep = 1e-5 * (share(random) - 0.5);
    const Range near = Range{std::llround(middle - 1500), std::llround(middle + 1500)}.within({0, std::ssize(sound)});
    for (auto n = near.begin; n < near.end; ++n) {
      const double from_middle = static_cast<double>(n) - middle;
      sound[n] +=
          static_cast<float>(0.1 * gain * std::exp(-std::pow(from_middle / 300, 2)) *
                             std::sin(2 * std::numbers::pi * from_middle * (cycles_per_sample + sweep * from_middle)));
    }
  }
  return sound;
}

}  // namespace hopscope::test
