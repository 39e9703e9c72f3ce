#pragma once

#include <list>
#include <mutex>

#include "engine/cuda/kernels.hpp"
#include "engine/cuda/uploader.hpp"

namespace hopscope::cuda {

inline std::int64_t sample_bytes(const Signal& signal) {
  return std::int64_t{signal.is_int16() ? 2 : 4} * signal.values_per_sample();
}

struct SampleLimits {
  std::size_t budget_bytes = 0;
  int feeders = 1;
  bool keeps_signals = true;  ///< Otherwise all of them stream.
};

/// Keeps signals on the GPU, uploading each page when it is first needed. A signal that does not fit the budget,
/// is still growing or is read only once streams through a window instead.
class SampleCache {
 public:
  /// Acquiring a partner's samples leaves those acquired just before as they are.
  enum class Role { first, partner };

  /// Samples are made ready for work on `stream`, which must outlive it.
  SampleCache(const Stream& stream, const SampleLimits& limits)
      : stream_(stream),
        budget_bytes_(limits.budget_bytes),
        keeps_signals_(limits.keeps_signals),
        uploader_(stream, limits.feeders) {}

  /// The longest range to ask acquire() for while working through these samples. Short pieces of what is not yet
  /// there let one piece's kernel overlap the next one's upload.
  std::int64_t longest_piece(const Signal& signal, SampleRange samples, Role role);

  /// They stay valid until the next call.
  DeviceSamples acquire(const Signal& signal, SampleRange samples, Role role, const std::stop_token& stop,
                        StageTimes& times);
  /// Sends samples from within the signal to other memory, as floats, and keeps none.
  void send_floats(const Signal& signal, SampleRange samples, float* device, const std::stop_token& stop);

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
    /// Neighbouring pages make one range.
    std::vector<SampleRange> missing_pages(SampleRange samples) const;
  };

  /// Null where the signal must stream.
  Resident* resident(const Signal& signal, Role role);

  const Stream& stream_;
  std::size_t budget_bytes_;
  bool keeps_signals_;
  Uploader uploader_;
  mutable std::mutex mutex_;       ///< Held to change residents_, and by missing_samples to read them.
  std::list<Resident> residents_;  ///< Most recently used first.
  DeviceMemory window_;
  DeviceMemory partners_window_;
};

}  // namespace hopscope::cuda
