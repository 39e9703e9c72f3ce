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
};

/// One row of a picture, in whole dB.
struct RowLevels {
  // The levels that 15, 50 and 98 % of its pixels above the floor stay under.
  float quiet_db = floor_db;
  float median_db = floor_db;
  float loud_db = floor_db;
  float peak_db = floor_db;

  /// From the histogram of its pixels, of which the blank ones hold no recording.
  HOPSCOPE_HOST_DEVICE static RowLevels of(const std::uint32_t* counts, int width_px, int blank_px, int peak_bin) {
    const auto width = static_cast<std::uint32_t>(width_px);
    const auto blank = static_cast<std::uint32_t>(blank_px);
    int bin = 0;
    std::uint32_t below = 0;
    const auto rise_to = [&](std::uint32_t percent) {
      while (100 * below < percent * (width - counts[0])) below += counts[++bin];
      return floor_db + static_cast<float>(bin < peak_bin ? bin : peak_bin);
    };
    const bool is_mostly_silent = 100 * counts[0] > 95 * width + 5 * blank;  // Silence is then its background.
    return {is_mostly_silent ? floor_db : rise_to(15), is_mostly_silent ? floor_db : rise_to(50), rise_to(98),
            floor_db + static_cast<float>(peak_bin)};
  }
};

}  // namespace hopscope
