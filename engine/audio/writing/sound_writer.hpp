#pragma once

#include <sndfile.h>

#include <memory>
#include <span>

#include "engine/audio/metadata/start_time.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {

/// Writes a sound file whole or not at all: 32-bit float for .wav (RF64 past 4 GiB) and standard output, 24-bit for
/// .flac.
class SoundWriter {
 public:
  /// Throws UsageError for another extension, and FileError.
  SoundWriter(const std::filesystem::path& path, double rate_hz, int channels, std::int64_t expected_frames);
  SoundWriter(const SoundWriter&) = delete;
  SoundWriter& operator=(const SoundWriter&) = delete;

  /// Puts a start time that has a date into a .wav file, as GUANO. Returns whether the file will hold it.
  bool set_start(const StartTime& start);

  /// Whole frames, interleaved. Throws FileError for a sample that FLAC cannot hold, since nothing is ever clipped.
  void append(std::span<const float> samples);
  void commit();

 private:
  // libsndfile writes through these and never gets the descriptor, which version 1.2.0 closes after a failed open.
  static sf_count_t seek(sf_count_t offset, int whence, void* self);
  static sf_count_t write(const void* data, sf_count_t bytes, void* self);
  /// Call after each use of the handle: a failed write cannot be thrown through libsndfile.
  void rethrow_write_failure() const;

  /// libsndfile leaves the end of the format chunk out of a float WAV file, which other programs complain of.
  std::string wav_header() const;

  int format_;
  int rate_hz_;
  int channels_;
  std::int64_t header_bytes_ = 0;  ///< Of our own, before what libsndfile writes.
  std::string last_chunk_;
  OutputFile output_;
  std::int64_t position_bytes_ = 0;
  std::int64_t size_bytes_ = 0;
  std::exception_ptr failure_;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
};

}  // namespace hopscope
