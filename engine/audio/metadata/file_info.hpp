#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/audio/metadata/start_time.hpp"
#include "engine/source/placement.hpp"

namespace hopscope {

/// What a file says about itself, and what was wrong with it. All text is UTF-8.
struct FileInfo {
  struct Tag {
    std::string name;
    std::string value;
    bool operator==(const Tag&) const = default;
  };
  /// A cue point, or a region.
  struct Marker {
    Range stored_samples;
    std::string text;
  };

  std::string format;    ///< "WAV", "FLAC", ...
  std::string encoding;  ///< "16-bit PCM", "Vorbis", ...
  std::vector<Tag> tags;
  std::vector<Tag> guano;
  std::optional<StartTime> start;
  std::vector<std::string> warnings;  ///< Whole sentences.
  TimeBase time_base = {};
  /// Decoding may yet find gaps, and so change the time base.
  bool awaits_gaps = false;
  int audio_tracks = 1;
  std::vector<Marker> markers = {};
  /// By the recorder's clock. `start` is this with the user's corrections.
  std::optional<StartTime> stated_start = std::nullopt;

  bool is_resampled = false;  ///< From uneven times.

  void warn(std::string sentence);
  /// Ignores an empty value, and anything after a NUL.
  void add_tag(std::string name, std::string_view value);
  /// Takes a start time unless the present one is more trusted. A dated one beats one without a date.
  void offer_start(const std::optional<StartTime>& time);
  /// Empty without a start time.
  std::string start_text() const { return start ? start->text() : ""; }
  /// Empty where GUANO has no such field.
  std::string_view guano_field(std::string_view name) const;
};

}  // namespace hopscope
