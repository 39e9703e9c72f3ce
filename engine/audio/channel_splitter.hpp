#pragma once

#include "engine/audio/block_cache.hpp"
#include "engine/audio/recording.hpp"

namespace hopscope {

/// A file's channels are interleaved, so reading one reads them all. While a splitter lives, what one channel's Signal
/// reads of its recording is kept for the others, which makes reading all in turn no more work than reading one.
class ChannelSplitter {
 public:
  /// Of all channels together. A stretch that is read by each in turn should be no longer.
  static constexpr std::int64_t stretch_samples = 1 << 24;

  /// Shares the one that the recording has, if any. Null where it would not pay, or while the recording grows.
  static std::shared_ptr<ChannelSplitter> attach_to(const std::shared_ptr<const Recording>& recording);

  explicit ChannelSplitter(std::shared_ptr<const Recording> recording);

  /// Within the recording.
  void read(int channel_index, Range range, float* out);

 private:
  std::vector<float> split(Range frames) const;

  std::shared_ptr<const Recording> recording_;
  std::int64_t block_frames_;
  BlockCache blocks_;  ///< Each is laid out [channel][frame].
};

}  // namespace hopscope
