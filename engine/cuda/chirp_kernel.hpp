#pragma once

#include <utility>

#include "engine/cuda/kernels.hpp"

/// One kernel for short frames of any length, large prime factors included (Bluestein's algorithm).
///
/// With the chirp c[n] = exp(-pi i n^2 / L), a DFT of L points is c[k] times the convolution of x[n] c[n] with the
/// conjugate chirp. The convolution takes two FFTs of a convenient length, here radix x 16 x 16, and all of it happens
/// in shared memory. An even frame is taken as half as many complex points, and unpacked afterwards.
namespace hopscope::cuda {

using ChirpRadices = std::integer_sequence<int, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 25, 32>;
/// A row is a square of points with this side, and as many threads transform it.
constexpr int chirp_side = 16;
constexpr int chirp_threads = chirp_side * chirp_side;
/// Two spare values after each line of the square keep its lines and its columns in different banks.
constexpr int chirp_line_pitch = chirp_side + 2;
constexpr int chirp_row_pitch = chirp_side * chirp_line_pitch;

struct ChirpShape {
  int fft_size = 0;
  int radix = 1;  ///< Rows in one convolution.
  int slots = 1;  ///< Convolutions that a block does at a time.
  bool sums_tapers = false;

  HOPSCOPE_HOST_DEVICE bool is_paired() const { return fft_size % 2 == 0; }
  HOPSCOPE_HOST_DEVICE int points() const { return complex_points(fft_size, false); }
  HOPSCOPE_HOST_DEVICE int bins() const { return fft_size / 2 + 1; }
  /// Of a taper: a complex weight for each sample.
  HOPSCOPE_HOST_DEVICE int taper_floats() const { return 2 * fft_size; }
  /// A warp takes two rows, so their number is even.
  HOPSCOPE_HOST_DEVICE int row_values() const { return (slots * radix + 1) / 2 * 2 * chirp_row_pitch; }
  /// The rows, the pooled powers, and with several tapers the powers summed over them.
  int shared_bytes() const { return 8 * row_values() + (sums_tapers ? 8 : 4) * bins(); }
};

/// The centred FFTs' twiddles come in sets of eight, laid out [pair][set]. There is a set for each line of each row,
/// then one for each row, and then one for each column.
constexpr int most_twiddle_sets = 32 * chirp_side + 32 + chirp_side;

struct ChirpTables {
  const float4* twiddles = nullptr;
  const float4* response = nullptr;  ///< [row][pair of columns][line]: the conjugate chirp's FFT, over its length.
  const float4* turns = nullptr;     ///< [thread]: the last pass's twiddles of its inputs 1 and 4.
  const float4* unpack = nullptr;    ///< [bin]: for an even frame, the factors of the two points that make the bin.
};

/// How many shares the device works on at once. The first call loads the kernel.
int chirp_pool_teams(const ChirpShape& shape);
void chirp_pool(const ChirpShape& shape, const ChirpTables& tables, const FrameSource& source, const Tile& tile,
                const Shares& shares, const PoolTarget& target, const Stream& stream);

}  // namespace hopscope::cuda
