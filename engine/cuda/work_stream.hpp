#pragma once

#include <array>
#include <mutex>

#include "engine/cuda/resources.hpp"

namespace hopscope::cuda {

/// A back end's stream, with its way back to the host. Any thread may call.
class WorkStream : public Stream {
 public:
  using Stream::Stream;

  /// Waits for all work so far, unless there are no bytes.
  void download(const void* device, void* host, std::size_t bytes) const;

 private:
  // The driver copies to ordinary memory for one thread at a time, so large results go through two buffers of our own.
  mutable std::mutex mutex_;
  mutable PinnedMemory buffers_;
  mutable std::array<Event, 2> arrived_;
};

}  // namespace hopscope::cuda
