#pragma once

#include <map>

#include "engine/audio/metadata/file_info.hpp"

namespace hopscope {

/// Gathers what the chunks of a WAV file say, in whatever order they come.
class WavMetadata {
 public:
  WavMetadata(int header_rate_hz, FileInfo& info) : rate_hz_(header_rate_hz), info_(info) {}

  /// Knows LIST, bext, guan, wamd and cue, and passes over the rest.
  void read(std::string_view id, std::string_view body);
  /// Settles what takes several chunks: the markers and the time expansion.
  void finish();

 private:
  void read_wamd(std::string_view body);
  void read_cue_points(std::string_view body);
  void read_cue_detail(std::string_view id, std::string_view body);

  struct Cue {
    std::optional<std::int64_t> start;
    std::int64_t length = 0;
    std::string text;
  };

  int rate_hz_;
  FileInfo& info_;
  double wamd_expansion_ = 1;
  std::map<std::uint64_t, Cue> cues_;
};

}  // namespace hopscope
