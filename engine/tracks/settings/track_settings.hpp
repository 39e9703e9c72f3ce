#pragma once

#include <bitset>

#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"

namespace hopscope {

enum class TrackKind { pitch, formants, intensity, peak };
template <>
struct EnumNames<TrackKind> {
  static constexpr std::array names{"pitch", "formants", "intensity", "peak"};
};

/// All that decides a track's numbers, beside the signal. Nothing in it follows the view.
struct TrackSettings {
  static constexpr double least_step_s = 1e-6;
  static constexpr double longest_step_s = 10;
  static constexpr double lowest_ceiling_hz = 100;
  static constexpr double highest_ceiling_hz = 100'000;
  static constexpr double no_limit_hz = limits::max_frequency_hz;

  double step_s = 0.01;
  double pitch_low_hz = 75;
  double pitch_high_hz = 600;
  double formant_ceiling_hz = 5500;
  double peak_low_hz = -no_limit_hz;
  double peak_high_hz = no_limit_hz;

  bool operator==(const TrackSettings&) const = default;
};

/// Which tracks a figure has.
struct TrackLook {
  std::bitset<EnumNames<TrackKind>::names.size()> shown = {};
  bool in_rows = false;  ///< Pitch and intensity, which have scales of their own, then leave the picture.
  TrackSettings settings = {};

  bool shows(TrackKind kind) const { return shown[static_cast<std::size_t>(kind)]; }
  bool operator==(const TrackLook&) const = default;
};

}  // namespace hopscope
