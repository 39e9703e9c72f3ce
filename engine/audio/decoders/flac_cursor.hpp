#pragma once

#include <FLAC/stream_decoder.h>

#include <exception>
#include <optional>

#include "engine/audio/bytes.hpp"

namespace hopscope {

/// libFLAC, decoding onward from any byte of a stream. FLAC's own frames are called packets here, since a frame is one
/// sample of each channel. One thread at a time.
class FlacCursor {
 public:
  struct Packet {
    Range frames;
    std::int64_t end_byte = 0;
  };

  /// The stream's `header` must be the magic and STREAMINFO.
  explicit FlacCursor(const Splice& stream);
  FlacCursor(const FlacCursor&) = delete;
  FlacCursor& operator=(const FlacCursor&) = delete;

  /// All zeros where the header is bad.
  const FLAC__StreamMetadata_StreamInfo& info() const { return info_; }

  /// The next packet is then the first whole one from there on.
  void go_to(std::int64_t byte);
  /// Skips what is damaged, and gives nothing at the end. Where the packet has any of the frames `wanted`, they go to
  /// their places in `out`, interleaved. Throws FileError.
  std::optional<Packet> next(Range wanted = {}, float* out = nullptr);

  /// From now on each packet's samples also replace these, which must outlive the cursor's use.
  void keep_samples(std::vector<float>& samples) { kept_ = &samples; }

 private:
  FLAC__StreamDecoderReadStatus read(FLAC__byte* data, std::size_t* bytes);
  /// False at the end.
  bool decode_packet();
  void receive(const FLAC__FrameHeader& header, const FLAC__int32* const* channels);

  Splice stream_;
  std::int64_t position_ = 0;
  std::exception_ptr failure_;
  FLAC__StreamMetadata_StreamInfo info_{};
  Range wanted_;
  float* out_ = nullptr;
  std::vector<float>* kept_ = nullptr;
  std::int64_t next_packet_byte_ = 0;  ///< Where the search for it starts.
  std::optional<Range> received_;
  int deliveries_ = 0;  ///< By the library, for the latest packet.
  std::unique_ptr<FLAC__StreamDecoder, void (*)(FLAC__StreamDecoder*)> decoder_;
};

/// Where the metadata ends.
std::int64_t first_flac_packet_byte(const Splice& stream, const std::stop_token& stop);

}  // namespace hopscope
