#include <fmt/format.h>

#include "engine/audio/decoders/decoder.hpp"
#include "engine/audio/decoders/flac_cursor.hpp"

namespace hopscope {
namespace {

/// Every packet says where it belongs, so what follows a damaged one keeps its place.
class FlacDecoder final : public Decoder {
 public:
  explicit FlacDecoder(const Layout& layout)
      : cursor_(layout.streams.front()), claimed_frames_(layout.claimed_frames), bytes_(layout.streams.front().size()) {
    rate_hz_ = static_cast<int>(cursor_.info().sample_rate);
    channels_ = static_cast<int>(cursor_.info().channels);
    full_scale_ = full_scale_of_bits(std::max(1, static_cast<int>(cursor_.info().bits_per_sample)));
    cursor_.keep_samples(packet_);
    cursor_.go_to(first_flac_packet_byte(layout.streams.front(), {}));
  }

  std::int64_t read(std::span<float> samples, FileInfo& info, const std::stop_token& /*stop*/) override {
    if (used_ == packet_.size() && !next_packet(info)) return 0;
    const std::size_t count = std::min(samples.size() / channels_ * channels_, packet_.size() - used_);
    std::copy_n(&packet_[used_], count, samples.begin());
    used_ += count;
    return static_cast<std::int64_t>(count) / channels_;
  }

  std::optional<double> progress() const override {
    return static_cast<double>(done_bytes_) / static_cast<double>(bytes_);
  }

 private:
  bool next_packet(FileInfo& info) {
    const auto packet = cursor_.next();
    if (!packet) {
      warn_of_length(claimed_frames_, frames_, info);
      if (claimed_frames_ == 0 && bytes_ > done_bytes_) info.warn(damaged_sentence);
      return false;
    }

    // A file that was cut from a stream starts at any number, and one that is joined on starts again.
    const bool has_start = frames_ > 0 || claimed_frames_ >= packet->frames.end;
    gap_frames_ = has_start ? std::max<std::int64_t>(0, packet->frames.begin - next_frame_) : 0;
    if (gap_frames_ > 0) info.warn("Part of the file is damaged, and shows as a gap.");
    frames_ += gap_frames_ + packet->frames.size();
    next_frame_ = packet->frames.end;
    done_bytes_ = packet->end_byte;
    used_ = 0;
    return true;
  }

  FlacCursor cursor_;
  std::int64_t claimed_frames_;
  std::int64_t bytes_;
  std::int64_t done_bytes_ = 0;
  std::int64_t frames_ = 0;
  std::int64_t next_frame_ = 0;
  std::vector<float> packet_;
  std::size_t used_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> open_decoder(Layout& layout) {
  const bool has_odd_depth =
      layout.is_flac && layout.valid_bits % 8 != 0 && layout.valid_bits > 8 && layout.valid_bits < 24;
  if (!has_odd_depth) return open_with_sndfile(layout);
  auto decoder = open_with_libflac(layout);
  layout.info.encoding = fmt::format("{}-bit PCM", layout.valid_bits);
  return decoder->channels() > 0 ? std::move(decoder) : nullptr;
}

std::unique_ptr<Decoder> open_with_libflac(const Layout& layout) { return std::make_unique<FlacDecoder>(layout); }

}  // namespace hopscope
