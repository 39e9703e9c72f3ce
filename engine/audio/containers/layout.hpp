#pragma once

#include <map>

#include "engine/audio/decoders/pcm_recording.hpp"
#include "engine/audio/metadata/file_info.hpp"

namespace hopscope {

/// Where a file's audio really is, whatever its header claims. With neither `pcm` nor `streams`, only ffmpeg can
/// read it.
struct Layout {
  FileInfo info;
  std::optional<PcmFormat> pcm;     ///< The one stream is then bare samples.
  std::vector<Splice> streams;      ///< Otherwise each is a whole file for libsndfile, to be decoded in turn.
  std::int64_t claimed_frames = 0;  ///< To be checked after decoding; 0 where there is no claim.
  bool is_flac = false;             ///< The one stream may then be decoded from any place.
  double exact_rate_hz = 0;         ///< Set where the header gives a rate that is not whole.

  int valid_bits = 0;  ///< Set where the header says how many of a sample's bits are used.
  std::string harp_chunk = {};

  /// Sound that damage has taken from a stream that does not say where its packets belong.
  struct Loss {
    std::size_t stream = 0;
    std::int64_t after_frames = 0;  ///< Of what is decoded from that stream.
    std::int64_t lost_frames = 0;
  };
  std::vector<Loss> losses = {};  ///< In order.

  /// A stream that goes on after lost Ogg pages. What it lacks of the time between its granules is a gap before it.
  struct Resumption {
    std::int64_t from_granule = 0;
    std::int64_t to_granule = 0;
    int granules_per_s = 0;  ///< 0 where they count frames.
  };
  std::map<std::size_t, Resumption> resumptions = {};  ///< By the stream's index.
};

/// The part of a file that one of the walkers below looks at. They throw FileError for what cannot be mended,
/// and Cancelled at the first read after a stop request.
struct Source {
  std::shared_ptr<const File> file;
  Range range;
  std::stop_token stop;

  /// Fewer bytes, or none, at the end of the range.
  std::string bytes(std::int64_t at, std::int64_t count) const {
    throw_if_stopped(stop);
    return file->read_text(at, Range{at, at + count}.within(range).size());
  }
  Splice whole() const { return {file, "", {range}}; }
  [[noreturn]] void refuse(std::string_view cause) const { throw FileError("open", file->name(), cause); }
  /// Refuses a rate or channel count past the limits.
  void check_stream(std::int64_t rate_hz, std::int64_t channels) const;
};

/// Knows a file by its content, and hands it to its walker.
Layout find_layout(const std::shared_ptr<const File>& file, const std::stop_token& stop = {});

Layout walk_wav(const Source& source);  ///< RIFF, RIFX, RF64, BW64 and Wave64.
Layout walk_aiff(const Source& source);
Layout walk_caf(const Source& source);
Layout walk_flac(const Source& source);
Layout walk_ogg(const Source& source);
/// Nothing where no run of MPEG audio frames starts near the beginning.
std::optional<Layout> walk_mpeg(const Source& source);

}  // namespace hopscope
