#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/audio/decoders/pcm_recording.hpp"
#include "engine/audio/metadata/start_time.hpp"
#include "engine/source/iq_recording.hpp"
#include "engine/source/placement.hpp"

namespace hopscope {

/// What a file says about itself, and what was wrong with it. All text is UTF-8.
struct FileInfo {
  struct Tag {
    std::string name;
    std::string value;
    bool operator==(const Tag&) const = default;
  };
  /// A cue point, a region, or a SigMF annotation.
  struct Marker {
    Range stored_samples;
    std::string text;
    std::optional<double> low_hz = std::nullopt;
    std::optional<double> high_hz = std::nullopt;
    std::map<std::string, std::string> fields = {};  ///< An annotation's others.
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

  bool is_resampled = false;      ///< From uneven times.
  bool takes_given_rate = false;  ///< A sound file keeps its own.

  /// Set where the file says whether its channels are pairs of I and Q.
  std::optional<bool> holds_iq = std::nullopt;
  std::vector<Tuning> tunings = {};                         ///< In stored samples. None where it does not say.
  std::shared_ptr<const std::string> sigmf_meta = nullptr;  ///< Its own.
  /// Set where the samples lie in one uncompressed run.
  struct BareSamples {
    PcmFormat format;
    std::int64_t header_bytes = 0;
    std::int64_t trailing_bytes = 0;
  };
  std::optional<BareSamples> bare_samples = std::nullopt;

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
