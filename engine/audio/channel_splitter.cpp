#include "engine/audio/channel_splitter.hpp"

#include <algorithm>

namespace hopscope {
namespace {

/// With fewer, going through memory costs more than reading the file again.
constexpr int fewest_channels = 5;
constexpr std::int64_t split_block_samples = 1 << 18;
constexpr std::size_t budget_bytes = 2 * ChannelSplitter::stretch_samples * sizeof(float);

}  // namespace

std::shared_ptr<ChannelSplitter> ChannelSplitter::attach_to(const std::shared_ptr<const Recording>& recording) {
  if (recording->channels() < fewest_channels || recording->is_growing()) return nullptr;
  const std::scoped_lock lock(recording->splitter_mutex_);
  auto splitter = recording->splitter_.lock();
  if (!splitter) recording->splitter_ = splitter = std::make_shared<ChannelSplitter>(recording);
  return splitter;
}

ChannelSplitter::ChannelSplitter(std::shared_ptr<const Recording> recording)
    : recording_(std::move(recording)),
      block_frames_(split_block_samples / recording_->channels()),
      blocks_(budget_bytes) {}

void ChannelSplitter::read(int channel_index, Range range, float* out) {
  const auto copy = [&](const float* block, Range frames, Range part) {
    out = std::copy_n(block + channel_index * frames.size() + (part.begin - frames.begin), part.size(), out);
  };
  blocks_.visit(
      range, block_frames_, recording_->length(), [this](Range frames) { return split(frames); }, copy);
}

std::vector<float> ChannelSplitter::split(Range frames) const {
  constexpr std::int64_t piece_frames = 64;  // Few enough to stay in the cache while each channel has its turn.
  const std::int64_t channels = recording_->channels();
  thread_local std::vector<float> interleaved(split_block_samples);
  recording_->read(frames, interleaved.data());

  const std::int64_t count = frames.size();
  std::vector<float> block(count * channels);
  for (std::int64_t first = 0; first < count; first += piece_frames) {
    const std::int64_t end = std::min(count, first + piece_frames);
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      for (auto frame = first; frame < end; ++frame)
        block[channel * count + frame] = interleaved[frame * channels + channel];
    }
  }
  return block;
}

}  // namespace hopscope
