#pragma once

#include <cmath>
#include <numbers>

#include "engine/dsp/viewport.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::test {

/// A whistle that rises and falls around 4 kHz.
struct Call {
  static constexpr double length_s = 0.2;

  double start_s = 0;
  double amplitude = 0.1;
  double speed = 1;
  double depth_hz = 1500;
  double swings = 1;      ///< How often it rises and falls. With 3 it is another call.
  bool has_tail = false;  ///< A second, steady tone in its last half.

  static Box box_at(double start_s) { return {start_s, start_s + length_s, 2000, 6000}; }
};

/// Noise, to plant calls in.
struct Soundscape {
  Soundscape(int seconds, int rate_hz, unsigned seed = 1)
      : rate_hz(rate_hz), samples(noise(std::int64_t{seconds} * rate_hz, seed)) {
    for (float& sample : samples) sample /= 40;
  }

  void add(const Call& call) {
    constexpr double turn = 2 * std::numbers::pi;
    double phase = 0;
    const auto count = static_cast<int>(Call::length_s / call.speed * rate_hz);
    for (int n = 0; n < count; ++n) {
      const double along = 1.0 * n / count;
      phase += turn * call.speed * (4000 + call.depth_hz * std::sin(turn * call.swings * along)) / rate_hz;
      const double tail = call.has_tail && along > 0.5 ? std::sin(turn * 5500 * n / rate_hz) : 0;
      const double fade = std::min(1.0, 50 * std::min(along, 1 - along));
      samples.at(std::llround(call.start_s * rate_hz) + n) +=
          static_cast<float>(call.amplitude * fade * (std::sin(phase) + tail));
    }
  }
  Signal signal() const { return signal_of(samples, rate_hz); }

  int rate_hz;
  std::vector<float> samples;
};

}  // namespace hopscope::test
