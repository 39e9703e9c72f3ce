#pragma once

#include <vector>

#include "engine/cuda/flac_store.hpp"
#include "engine/source/origin.hpp"

namespace hopscope::cuda {

/// Brings samples to the GPU in the smallest form that there is. FLAC and 8-bit samples cross the bus as they are,
/// and are decoded there.
/// What the GPU does not accept is read on the host, which so remains the one judge of damage.
///
/// One thread at a time. Its work is queued on one stream, and it throws FileError or Cancelled.
class Feeder {
 public:
  /// The stream and Conveyor::pinned_bytes must outlive it.
  Feeder(const Stream& stream, std::byte* pinned) : stream_(stream), conveyor_(stream, pinned) {}
  Feeder(const Feeder&) = delete;
  Feeder& operator=(const Feeder&) = delete;

  // The samples must lie within the signal.
  void send_int16(const Signal& signal, SampleRange samples, std::int16_t* device, const std::stop_token& stop);
  void send_floats(const Signal& signal, SampleRange samples, float* device, const std::stop_token& stop);

  double take_read_ms() { return conveyor_.take_read_ms(); }
  void forget_samples() { flac_.clear(); }

 private:
  class Assembly;

  const Stream& stream_;
  Conveyor conveyor_;
  FlacStore flac_{stream_, conveyor_};
  DeviceMemory slice_table_;
  DeviceMemory narrow_samples_;  ///< Those of 8 or 16 bits, until they have become floats.
};

}  // namespace hopscope::cuda
