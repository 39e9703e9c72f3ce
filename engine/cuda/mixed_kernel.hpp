#pragma once

#include <algorithm>
#include <utility>

#include "engine/cuda/kernels.hpp"

/// One kernel for any size whose prime factors are small. It holds a DFT for each radix below, and tables tell it which
/// to run, and where.
///
/// A block takes several frames of one column at a time, each in a slot of its shared memory. With a sample's index
/// written as t + row_length x j, a real DFT over j gives the rows 0 to radix / 2. Passes of complex DFTs transform
/// each row in place, and the last adds the power to what the slot has pooled, unless the frames are to be written one
/// by one. Where a frame's rows do not fit into shared memory, several blocks each keep one group of them.
namespace hopscope::cuda {

using RealRadices = std::integer_sequence<int, 3, 4, 5, 7, 11, 13, 14, 15, 16, 17, 19, 20, 21, 23, 24, 25, 27, 29, 30,
                                          31, 32, 35, 38, 40, 42, 48, 49, 64>;
using ComplexRadices = std::integer_sequence<int, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
                                             21, 23, 25, 29, 31, 32>;
constexpr int largest_real_radix = 64;
constexpr int most_complex_passes = 4;
constexpr int most_mixed_threads = 640;

/// A task is one DFT.
struct MixedPass {
  int radix = 1;
  int stride = 1;  ///< Between a task's values.
  int tasks = 0;
  int first_task = 0;  ///< In the tables.
};

struct MixedShape {
  int real_radix = 0;
  int row_length = 0;
  int row_pitch = 0;  ///< Odd, so that neighbouring rows lie in different banks.
  int groups = 1;
  int group_rows = 0;
  int slots = 1;
  int threads = 0;
  int pass_count = 0;
  MixedPass passes[most_complex_passes];
  bool sums_tapers = false;
  int most_band_pieces = 0;  ///< Of one frame. They take the place of the powers.

  HOPSCOPE_HOST_DEVICE const MixedPass& last_pass() const { return passes[pass_count - 1]; }
  HOPSCOPE_HOST_DEVICE int row_values() const { return slots * group_rows * row_pitch; }
  /// Powers are laid out [task / 32][output][task % 32], by the last pass's tasks.
  HOPSCOPE_HOST_DEVICE int power_values() const { return (last_pass().tasks + 31) / 32 * 32 * last_pass().radix; }
  /// The rows, the pooled powers, and with several tapers the powers summed over them.
  int shared_bytes() const {
    return 8 * row_values() + std::max((sums_tapers ? 8 : 4) * power_values(), 8 * slots * most_band_pieces);
  }
};

/// Where a bin of the first slot comes out of the last pass. The next slot's task is group_rows further on.
struct alignas(4) BinPlace {
  std::uint16_t task;
  std::uint8_t output;
  std::uint8_t group;
};

/// Where a bin's complex value lies among a slot's rows, once the last pass has left it there.
struct alignas(4) BinValue {
  std::uint16_t offset;
  std::int8_t imaginary_sign;  ///< -1 for a mirror image, and 0 at DC and Nyquist.
  std::uint8_t group;
};

/// The offsets alone, for a chunk of bands.
struct alignas(16) ChunkOffsets {
  std::uint16_t of_bins[usual_chunk_bins];
};

struct MixedTables {
  const int* offsets = nullptr;      ///< [task]: of its first value.
  const float4* twiddles = nullptr;  ///< [task][group]: those of its inputs 1 and 4. The others are their products.
  const BinPlace* places = nullptr;  ///< [bin]
  const BinValue* values = nullptr;  ///< [bin]
  const ChunkOffsets* chunks = nullptr;
};

/// Where weight n of a taper goes, so that each task finds its weights in groups of four.
inline int mixed_taper_index(const MixedShape& shape, int n) {
  const int j = n / shape.row_length;
  return (j / 4 * shape.row_length + n % shape.row_length) * 4 + j % 4;
}
HOPSCOPE_HOST_DEVICE inline int mixed_taper_floats(const MixedShape& shape) {
  return (shape.real_radix + 3) / 4 * 4 * shape.row_length;
}

/// How many shares the device works on at once. The first call loads the kernel.
int mixed_pool_teams(const MixedShape& shape);
void mixed_pool(const MixedShape& shape, const MixedTables& tables, const FrameSource& source, const Tile& tile,
                const Shares& shares, const PoolTarget& target, const Stream& stream);

}  // namespace hopscope::cuda
