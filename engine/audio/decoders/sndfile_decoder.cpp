#include <fmt/core.h>
#include <cmath>
#include <deque>

#include "engine/audio/decoders/decoder.hpp"
#include "engine/base/limits.hpp"

namespace hopscope {
namespace {

class SndfileDecoder final : public Decoder {
 public:
  SndfileDecoder(const Layout& layout, std::unique_ptr<SoundFile> first)
      : streams_(layout.streams),
        resumptions_(layout.resumptions),
        losses_(layout.losses.begin(), layout.losses.end()),
        claimed_frames_(layout.claimed_frames),
        current_(std::move(first)) {
    rate_hz_ = current_->info().samplerate;
    channels_ = current_->info().channels;
    full_scale_ = full_scale_of(current_->info().format);
    for (const auto& stream : streams_) total_bytes_ += stream.size();
  }

  std::int64_t read(std::span<float> samples, FileInfo& info, const std::stop_token& /*stop*/) override {
    while (current_) {
      const std::int64_t wanted = std::min(std::ssize(samples) / channels_, frames_to_next_loss());
      const auto frames = sf_readf_float(current_->handle(), samples.data(), wanted);
      current_->rethrow_read_failure();
      damaged_ = damaged_ || sf_error(current_->handle()) != SF_ERR_NO_ERROR;
      frames_ += frames;
      frames_of_stream_ += frames;
      if (frames > 0) return frames;
      next_stream(info);
    }
    return 0;
  }

  std::optional<double> progress() const override {
    return current_ ? static_cast<double>(done_bytes_ + current_->bytes_consumed()) / static_cast<double>(total_bytes_)
                    : 1;
  }

 private:
  /// Turns the losses that have been reached into a gap.
  std::int64_t frames_to_next_loss() {
    const auto is_reached = [this](const Layout::Loss& loss) {
      return std::pair(loss.stream, loss.after_frames) <= std::pair(index_, frames_of_stream_);
    };
    for (; !losses_.empty() && is_reached(losses_.front()); losses_.pop_front())
      gap_frames_ += losses_.front().lost_frames;
    const bool has_more = !losses_.empty() && losses_.front().stream == index_;
    return has_more ? losses_.front().after_frames - frames_of_stream_ : limits::max_frames;
  }

  void next_stream(FileInfo& info) {
    current_.reset();
    frames_of_stream_ = 0;
    done_bytes_ += streams_[index_].size();
    if (++index_ == streams_.size()) return report_end(info);
    current_ = std::make_unique<SoundFile>(streams_[index_]);
    const bool is_resumed = resumptions_.contains(index_);
    if (current_->is_open() && current_->info().samplerate == rate_hz_ && current_->info().channels == channels_) {
      if (is_resumed) skip_lost(resumptions_.at(index_), current_->info().frames);
      return;
    }
    if (is_resumed) {  // It is too short to be decoded, and joins the gap.
      skip_lost(resumptions_.at(index_), 0);
      return next_stream(info);
    }
    current_.reset();
    info.warn(
        fmt::format("Only the first {} of the file's {} streams were read: the next is damaged, or has another "
                    "rate or channel count.",
                    index_, streams_.size()));
  }

  void skip_lost(const Layout::Resumption& resumption, std::int64_t kept_frames) {
    const auto granules = static_cast<double>(resumption.to_granule - resumption.from_granule);
    const double frames = resumption.granules_per_s > 0 ? granules * rate_hz_ / resumption.granules_per_s : granules;
    gap_frames_ += std::llround(std::clamp<double>(frames - static_cast<double>(kept_frames), 0, limits::max_frames));
  }

  void report_end(FileInfo& info) const {
    warn_of_length(claimed_frames_, frames_, info);
    if (damaged_ && claimed_frames_ == 0) info.warn(damaged_sentence);
  }

  std::vector<Splice> streams_;
  std::map<std::size_t, Layout::Resumption> resumptions_;
  std::deque<Layout::Loss> losses_;  ///< Those still to come.
  std::int64_t claimed_frames_;
  std::unique_ptr<SoundFile> current_;
  std::size_t index_ = 0;
  std::int64_t frames_ = 0;
  std::int64_t frames_of_stream_ = 0;
  std::int64_t done_bytes_ = 0;
  std::int64_t total_bytes_ = 0;
  bool damaged_ = false;
};

}  // namespace

void warn_of_length(std::int64_t claimed_frames, std::int64_t frames, FileInfo& info) {
  if (claimed_frames > frames) {
    info.warn(
        fmt::format("The header promises {} frames but the file holds {}; it is truncated or its header is wrong.",
                    claimed_frames, frames));
  } else if (claimed_frames > 0 && claimed_frames < frames) {
    info.warn(fmt::format("The header counts {} frames but the file holds {}; all were read.", claimed_frames, frames));
  }
}

std::unique_ptr<Decoder> open_with_sndfile(Layout& layout) {
  if (layout.streams.empty()) return nullptr;
  auto first = std::make_unique<SoundFile>(layout.streams.front());
  if (!first->is_open()) return nullptr;
  layout.info.encoding = encoding_name(first->info().format);
  for (const auto& [key, name] : {std::pair{SF_STR_TITLE, "title"},
                                  {SF_STR_ARTIST, "artist"},
                                  {SF_STR_ALBUM, "album"},
                                  {SF_STR_DATE, "date"},
                                  {SF_STR_COMMENT, "comment"},
                                  {SF_STR_GENRE, "genre"},
                                  {SF_STR_COPYRIGHT, "copyright"},
                                  {SF_STR_LICENSE, "license"},
                                  {SF_STR_SOFTWARE, "software"}}) {
    if (const char* value = sf_get_string(first->handle(), key)) layout.info.add_tag(name, value);
  }
  layout.info.awaits_gaps = !layout.resumptions.empty() || !layout.losses.empty();
  return std::make_unique<SndfileDecoder>(layout, std::move(first));
}

}  // namespace hopscope
