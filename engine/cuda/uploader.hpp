#pragma once

#include <deque>
#include <vector>

#include "engine/backend/backend.hpp"
#include "engine/cuda/feeder.hpp"

namespace hopscope::cuda {

/// Where samples are wanted on the GPU.
struct SampleTarget {
  std::byte* data = nullptr;
  std::int64_t first_sample = 0;  ///< The one at `data`.
  bool is_int16 = false;          ///< Otherwise floats.

  int values_per_sample = 1;

  std::byte* place_of(std::int64_t sample) const {
    return data + (sample - first_sample) * values_per_sample * (is_int16 ? 2 : 4);
  }
};

/// Shares out reading and sending among threads that each have a Feeder. So reading, transfers and decoding overlap
/// with each other and with running kernels.
class Uploader {
 public:
  /// `consumer` must outlive it. A single feeder works on that stream, and several on their own. With none, nothing may
  /// be sent.
  Uploader(const Stream& consumer, int feeders);

  /// The ranges must lie within the signal. Work put on the consumer's stream afterwards waits for them; this call
  /// does not.
  StageTimes send(const Signal& signal, const std::vector<SampleRange>& ranges, const SampleTarget& target,
                  const std::stop_token& stop);
  void forget_samples();

 private:
  const Stream& consumer_;
  PinnedMemory pinned_;
  std::deque<Stream> streams_;  ///< One for each of several feeders.
  std::deque<Feeder> feeders_;
  Event sent_;
};

}  // namespace hopscope::cuda
