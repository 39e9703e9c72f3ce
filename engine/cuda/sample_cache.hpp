#pragma once

#include <list>
#include <mutex>

#include "engine/cuda/kernels.hpp"
#include "engine/cuda/uploader.hpp"

namespace hopscope::cuda {

/// Keeps signals on the GPU, uploading each page when it is first needed. A signal that does not fit the budget,
/// is still growing or is read only once streams through a window instead.
class SampleCache {
 public:
  SampleCache(std::size_t budget_bytes, int upload_streams) : budget_bytes_(budget_bytes), uploader_(upload_streams) {}

  /// The longest range to ask acquire() for while working through these samples. Short pieces of what is not yet
  /// there let one piece's kernel overlap the next one's upload.
  std::int64_t longest_piece(const Signal& signal, SampleRange samples);

  /// The samples are ready for work put on `stream`, and stay valid until the next call.
  DeviceSamples acquire(const Signal& signal, SampleRange samples, const Stream& stream, const std::stop_token& stop,
                        StageTimes& times);

  /// How many of these acquire() would have to read. Unlike the rest, any thread may call this at any time.
  std::int64_t missing_samples(const Signal& signal, SampleRange samples) const;

  void clear();

 private:
  struct Resident {
    std::weak_ptr<const Recording> recording;
    Channel channel;
    std::int64_t length = 0;
    DeviceMemory memory;
    std::vector<bool> has_page;

    bool holds(const Signal& signal) const;
    std::vector<Range> missing_pages(SampleRange samples) const;
  };

  /// Null where the signal must stream.
  Resident* resident(const Signal& signal);

  std::size_t budget_bytes_;
  Uploader uploader_;
  mutable std::mutex mutex_;       ///< Held to change residents_, and by missing_samples to read them.
  std::list<Resident> residents_;  ///< Most recently used first.
  DeviceMemory window_;
};

}  // namespace hopscope::cuda
