#pragma once

#include <vector>

#include "engine/dsp/hue.hpp"
#include "engine/dsp/viewport.hpp"
#include "engine/picture/picture_kernels.hpp"
#include "engine/scan/level_scale.hpp"

namespace hopscope {

class IndexMap;
class Summaries;

/// What a picture's levels are reduced by.
struct Subtrahend {
  Signal signal;
  Analysis analysis;
  std::shared_ptr<Summaries> summaries = nullptr;
  SharedCalibration calibration = nullptr;
  bool operator==(const Subtrahend&) const = default;
};

/// Everything that decides a picture's numbers.
struct PictureRequest {
  Signal signal;
  Analysis analysis;
  Viewport view;
  int width = 0;
  int height = 0;
  Background background = Background::keep;
  /// One frame per column instead of all: for the screen only, until the exact picture is ready.
  bool preview = false;
  Interpolation interpolation = Interpolation::none;
  double tilt_db = 0;  ///< Per octave, about 1 kHz.
  std::optional<Subtrahend> minus = std::nullopt;
  std::shared_ptr<Summaries> summaries = nullptr;  ///< The signal's, for a view that is zoomed out far enough.
  SharedCalibration calibration = nullptr;
  Hue hue = Hue::level;
  /// What a hue that compares two signals takes as the first, in place of channel 1.
  std::optional<Signal> against = std::nullopt;

  double samples_per_pixel() const { return view.duration_s() * signal.rate_hz() / width; }
  std::int64_t hop() const { return analysis.hop_for(samples_per_pixel()); }
  double row_middle_hz(int y) const { return view.frequency_at(1 - (y + 0.5) / height); }
  /// The runs of pixel columns that lie in a gap, of either input of a difference. Their levels mean nothing.
  std::vector<Range> blank_pixels() const;
  /// The picture that is subtracted.
  PictureRequest of_minus() const;
  bool operator==(const PictureRequest&) const = default;
};

/// A finished picture in dB: height x width, highest frequency first. It never changes, so threads share it freely.
struct Picture {
  PictureRequest request;
  std::shared_ptr<Backend> backend;
  std::shared_ptr<const Buffer> levels;
  LevelHistogram histogram;
  StageTimes times;
  std::optional<DbRange> contrast;  ///< The automatic range. Nothing for silence.

  bool is_whole = true;  ///< False where summaries were still missing.
  /// One for each level, in the same memory. Null for a preview, and where only the level is shown.
  std::shared_ptr<const Buffer> hues = nullptr;
  /// For a picture in false colour, whose hues are then whole colours.
  std::shared_ptr<const IndexMap> indices = nullptr;

  /// The same picture in host memory.
  Picture on_host() const;
  /// Only for a picture in host memory.
  std::span<const float> host_levels() const {
    return {levels->host_data(), static_cast<std::size_t>(request.width) * request.height};
  }
};

}  // namespace hopscope
