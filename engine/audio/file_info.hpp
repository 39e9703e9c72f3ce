#pragma once

#include <optional>
#include <string>
#include <vector>

namespace hopscope {

/// What a file says about itself, and what was wrong with it. All text is UTF-8.
struct FileInfo {
  struct Tag {
    std::string name;
    std::string value;
  };
  /// When the first sample was recorded, on the recorder's own clock.
  struct StartTime {
    std::string date;  ///< "2024-06-05", or empty.
    double seconds_of_day = 0;
  };

  std::string format;    ///< "WAV", "FLAC", ...
  std::string encoding;  ///< "16-bit PCM", "Vorbis", ...
  std::vector<Tag> tags;
  std::vector<Tag> guano;
  std::optional<StartTime> start;
  std::vector<std::string> warnings;  ///< Whole sentences.

  void warn(std::string sentence);
  /// Ignores an empty value, and anything after a NUL.
  void add_tag(std::string name, std::string_view value);
  /// "2024-06-05T21:30:00", with decimals where there are any; empty without a start time.
  std::string start_text() const;
};

/// Takes what it knows from a WAV file's LIST, bext or guan chunk.
void read_wav_metadata(std::string_view id, std::string_view body, int rate_hz, FileInfo& info);

}  // namespace hopscope
