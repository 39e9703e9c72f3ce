#pragma once

#include <stop_token>
#include <utility>

#include "engine/audio/containers/layout.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// Decodes a compressed file once, from start to end. Seeking in such files is not reliable.
class Decoder {
 public:
  virtual ~Decoder() = default;

  int rate_hz() const { return rate_hz_; }
  int channels() const { return channels_; }
  /// As Recording::full_scale_at.
  float full_scale() const { return full_scale_; }
  /// Fills the start of `samples` with whole interleaved frames, and returns how many: 0 at the end.
  /// What goes wrong after the first samples is a warning, not an error.
  virtual std::int64_t read(std::span<float> samples, FileInfo& info, const std::stop_token& stop) = 0;
  /// How many frames are missing before those of the last read. Asking clears it.
  std::int64_t take_gap() { return std::exchange(gap_frames_, 0); }
  /// How much of the file has been used, where that is known.
  virtual std::optional<double> progress() const { return std::nullopt; }

 protected:
  int rate_hz_ = 0;
  int channels_ = 0;
  float full_scale_ = full_scale_of_bits(16);
  std::int64_t gap_frames_ = 0;
};

/// Warns where a header's claim, if it makes one, is not what was decoded.
void warn_of_length(std::int64_t claimed_frames, std::int64_t frames, FileInfo& info);
constexpr const char* damaged_sentence = "The file is damaged or truncated; the audio that could be decoded was read.";

/// Null where libsndfile cannot decode the first stream. Fills in the encoding and tags.
std::unique_ptr<Decoder> open_with_sndfile(Layout& layout);

/// With libsndfile, or libFLAC for a depth such as 12 or 20 bits, which libsndfile refuses. Null where neither can.
std::unique_ptr<Decoder> open_decoder(Layout& layout);

/// For a FLAC layout that open_decoder has accepted.
std::unique_ptr<Decoder> open_with_libflac(const Layout& layout);

/// Runs the ffmpeg program on a track, counted from 1. Throws FileError where it is not installed or finds no audio.
std::unique_ptr<Decoder> open_with_ffmpeg(const Source& source, int track, FileInfo& info);
/// Throws UsageError for a track that is not among so many.
void check_track(int track, int tracks);

}  // namespace hopscope
