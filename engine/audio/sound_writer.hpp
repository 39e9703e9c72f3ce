#pragma once

#include <sndfile.h>

#include <memory>
#include <span>

#include "engine/base/output_file.hpp"

namespace hopscope {

/// Writes a sound file whole or not at all: 32-bit float for .wav (RF64 past 4 GiB), 24-bit for .flac.
class SoundWriter {
 public:
  /// Throws UsageError for another extension, and FileError.
  SoundWriter(const std::filesystem::path& path, int rate_hz, int channels, std::int64_t expected_frames);

  /// Whole frames, interleaved. FLAC clips at full scale.
  void append(std::span<const float> samples);
  void commit();

 private:
  int format_;
  OutputFile output_;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
};

}  // namespace hopscope
