#pragma once

#include <span>

#include "engine/measure/measured_labels.hpp"
#include "engine/tracks/track.hpp"

/// Pitch and formants as measurements of a box. Only its time counts.
namespace hopscope {

struct TrackField {
  const char* name;   ///< Of its column.
  const char* title;  ///< In the window.
  TrackKind kind;
};
std::span<const TrackField> track_fields();

/// The tracks to measure, and how.
struct LabelTracks {
  bool has_pitch = false;
  bool has_formants = false;
  TrackSettings settings = {};

  /// From "pitch,formants" or one of them. Throws UsageError.
  static LabelTracks parse(std::string_view kinds, const TrackSettings& settings);

  bool has(TrackKind kind) const { return kind == TrackKind::pitch ? has_pitch : has_formants; }
  std::vector<std::string> columns() const;

  /// Sets further_hz of each label that has figures: the pitch over its voiced frames, and the formants at its middle.
  /// Throws UsageError where the settings do not suit the recording; and FileError or Cancelled.
  void measure(const std::shared_ptr<const Recording>& recording, std::span<MeasuredLabel> labels,
               const std::stop_token& stop, const Progress& progress = {}) const;

  bool operator==(const LabelTracks&) const = default;
};

}  // namespace hopscope
