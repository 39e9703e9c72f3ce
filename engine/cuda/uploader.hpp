#pragma once

#include <array>
#include <vector>

#include "engine/backend/backend.hpp"
#include "engine/cuda/resources.hpp"

namespace hopscope::cuda {

inline std::int64_t sample_bytes(const Signal& signal) { return signal.is_int16() ? 2 : 4; }

/// Reads samples and sends them to the GPU, 16-bit ones as they are. Several threads each fill one pinned buffer
/// while their other one is on its way, so reading and transfers overlap with each other and with running kernels.
class Uploader {
 public:
  static constexpr std::int64_t page_samples = 1 << 18;

  /// With no streams, it reads into pageable memory and copies on the consumer's stream.
  explicit Uploader(int streams);

  /// Sends each page, of at most page_samples, to its place in `device`, which starts at sample `first`.
  /// Work put on `consumer` afterwards waits for the transfers; this call does not.
  StageTimes send(const Signal& signal, const std::vector<Range>& pages, std::byte* device, std::int64_t first,
                  const Stream& consumer, const std::stop_token& stop);

 private:
  struct Slot {
    std::byte* buffer = nullptr;
    Event sent;
  };
  /// What one thread uploads through.
  struct Feeder {
    Stream stream;
    std::array<Slot, 2> slots;
    std::size_t turn = 0;
    Event done;
  };

  PinnedMemory pinned_;
  std::vector<Feeder> feeders_;
};

}  // namespace hopscope::cuda
