#pragma once

#include <map>

#include "engine/dsp/viewport.hpp"
#include "engine/scan/level_scale.hpp"
#include "engine/summaries/summaries.hpp"

namespace hopscope {

struct DailyRequest {
  std::shared_ptr<Summaries> summaries;
  Channel channel;
  Analysis analysis;
  Box box;  ///< The days that it touches, and the band.
  int width = 0;
  bool closes_gaps = false;  ///< A level then lasts until the next one, for up to an hour.
  SharedCalibration calibration = nullptr;
  bool shows_indices = false;  ///< In place of the level.

  Summaries::Subject subject() const {
    return shows_indices ? Summaries::Subject::of_indices(channel) : Summaries::Subject{channel, analysis};
  }

  LevelScale scale() const { return {analysis.unit, calibration, summaries->timeline().unit_of(channel)}; }
  bool operator==(const DailyRequest&) const = default;
};

/// The level in a band, for each day and time of day. Under `max` it is that of the strongest bin, and under `mean` the
/// band's power. Or else its three acoustic indices, each of that sixteenth of the band in which it is highest.
struct DailyLevels {
  static constexpr int most_days = 20'000;

  StartTime first_midnight;
  int days = 0;
  int width = 0;
  int depth = 1;  ///< The values of a pixel: a level in dB, or those of IndexValues.
  /// [pixel][value], of only those days that have a recording. NaN is as in `at`.
  std::map<int, std::vector<float>> values_of_days;
  bool is_whole = true;

  /// Without back ends it uses only what has been summarised. Throws UsageError for a timeline without times, and
  /// Cancelled.
  static DailyLevels of(const DailyRequest& request, const Backends* backends, const std::stop_token& stop,
                        const Progress& progress = {});

  /// NaN where nothing was recorded, or nothing is known yet.
  float at(int day, int pixel, int value = 0) const;

  /// Stretched to this many rows, as [row][pixel][value]. Where days must share one, it has their highest.
  std::vector<float> rows(int height) const;
};

}  // namespace hopscope
