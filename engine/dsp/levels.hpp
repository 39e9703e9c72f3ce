#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "engine/base/range.hpp"

namespace hopscope {

constexpr float floor_db = -200;
constexpr float floor_power = 1e-20F;
constexpr float highest_power = 1e38F;

/// Never NaN or infinite, even where absurd sample values overflowed.
HOPSCOPE_HOST_DEVICE inline float power_to_db(float power) {
  return power > floor_power ? 10 * log10f(fminf(power, highest_power)) : floor_db;
}

/// Silence stays at the floor.
HOPSCOPE_HOST_DEVICE inline float above_background(float db, float background_db) {
  return db > floor_db ? fmaxf(db - background_db, floor_db) : floor_db;
}

struct DbRange {
  double low = -100;
  double high = 0;
  bool operator==(const DbRange&) const = default;
};

/// How many pixels have each level, in steps of 1 dB up from the floor.
struct LevelHistogram {
  static constexpr int bins = 600;
  std::array<std::uint32_t, bins> counts{};

  HOPSCOPE_HOST_DEVICE static int bin_of(float db) {
    const int bin = static_cast<int>(db - floor_db);
    return bin < 0 ? 0 : (bin < bins ? bin : bins - 1);
  }
  LevelHistogram& operator+=(const LevelHistogram& other);

  /// Automatic contrast, in steps of 5 dB so that it stays calm: from about the background up to the peak.
  DbRange contrast() const;
};

}  // namespace hopscope
