#pragma once

#include "engine/measure/sound_figures.hpp"

namespace hopscope {

/// One number that is measured of a box. Tables, JSON and the window's panels are all made from these.
struct FigureField {
  enum class Kind {
    moment,  ///< In the input's seconds, or in its file's.
    seconds,
    hertz,
    level,      ///< Follows the calibration.
    amplitude,  ///< In the samples' own unit, or in pascals under a calibration.
    other,
  };

  const char* name;   ///< Of its column, with its unit.
  const char* title;  ///< In the window.
  Kind kind;
  const char* unit;  ///< Empty for a level, an amplitude, and for a count.
  // A field has one of these two. The second suits a measurement in a folder of its own, and gets the box's frames, a
  // column for each, and its bins.
  double (*raw)(const SoundFigures& figures) = nullptr;
  double (*measure)(const FrameReader& reader, const ColumnJob& frames, BinRange bins) = nullptr;

  /// NaN where it has no value.
  double of(const SoundFigures& figures, double file_start_s = 0) const;
  /// For a heading, or with the figures' own units for one value.
  std::string unit_under(const std::string& level_unit, const std::string& amplitude_unit) const;
  bool is_count() const { return kind == Kind::other && *unit == '\0'; }
  /// For sound.
  int decimals() const { return kind == Kind::moment || kind == Kind::seconds ? 6 : (is_count() ? 0 : 3); }
  /// More for the times of a fast signal and the frequencies of a slow one. An amplitude gets six digits.
  int decimals_for(double value, double rate_hz) const;
};

std::span<const FigureField> figure_fields();
/// Null where none has this name.
const FigureField* find_figure_field(std::string_view name);

}  // namespace hopscope
