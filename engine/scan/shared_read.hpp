#pragma once

#include "engine/source/block_cache.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// Keeps what is read of a recording, so that several reducers read it once between them. A file's channels are
/// interleaved, so reading one reads them all, and the reducers may as well be of different channels.
/// Any thread may call.
class SharedRead {
 public:
  /// Past so many samples, of all channels together, it forgets the oldest.
  SharedRead(std::shared_ptr<const Recording> recording, std::int64_t most_samples);

  /// The same samples, read through this, which must outlive them. A mix of channels, or a signal of another
  /// recording, comes back as it is.
  Signal stand_in_for(const Signal& signal);

 private:
  class StandIn;
  /// Laid out [channel][sample].
  std::vector<float> read_block(SampleRange samples) const;

  std::shared_ptr<const Recording> recording_;
  std::int64_t length_;  ///< Fixed, though the recording may grow.
  std::int64_t block_length_;
  BlockCache blocks_;
};

}  // namespace hopscope
