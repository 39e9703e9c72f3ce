#pragma once

#include <optional>
#include <vector>

#include "engine/cuda/mixed_kernel.hpp"

namespace hopscope::cuda {

/// The shape that is expected to be fastest. Nothing where a prime factor is too large, or the size is.
std::optional<MixedShape> choose_mixed_shape(int fft_size, bool sums_tapers, int most_shared_bytes);

/// What MixedTables points to, on the host.
struct HostTables {
  std::vector<int> offsets;
  std::vector<float4> twiddles;
  std::vector<BinPlace> places;
  std::vector<BinValue> values;
  std::vector<ChunkOffsets> chunks;

  static HostTables of(const MixedShape& shape);
};

}  // namespace hopscope::cuda
