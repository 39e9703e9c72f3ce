#pragma once

#include <span>

#include "engine/cuda/resources.hpp"
#include "engine/source/recording.hpp"

namespace hopscope::cuda {

/// Samples that are on the GPU, and the place where they are wanted as one signal of floats.
struct Slice {
  float* target = nullptr;
  int count = 0;  ///< Of floats.

  // It has floats, or 16-bit samples, or bytes with their form, or the rest.
  const float* floats = nullptr;
  const std::int16_t* shorts = nullptr;
  const std::uint8_t* bytes = nullptr;
  ByteSamples form = {};
  const std::int32_t* integers = nullptr;  ///< [channel][sample], from the only channel that is needed or the first.
  std::int64_t pitch = 0;
  int channels = 0;
  Channel::Kind kind = Channel::Kind::single;
  float full_scale_step = 0;  ///< What an integer of 1 stands for.
  float gain = 1;
};

/// Gives the same floats as the host would, to the bit. `table` is its scratch memory. It does not wait.
void gather(std::span<const Slice> slices, DeviceMemory& table, const Stream& stream);

}  // namespace hopscope::cuda
