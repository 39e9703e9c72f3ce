#pragma once

#include <vector_types.h>

#include <cmath>

#include "engine/backend/column_job.hpp"
#include "engine/cuda/resources.hpp"
#include "engine/dsp/grid.hpp"
#include "engine/dsp/reassignment.hpp"
#include "engine/picture/picture_kernels.hpp"

/// Lets a kernel take the address of a large parameter without each thread copying it. Older GPUs cannot.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define HOPSCOPE_GRID_CONSTANT
#else
#define HOPSCOPE_GRID_CONSTANT __grid_constant__
#endif

/// What host code knows of the kernels: their arguments, and functions that launch them without waiting.
namespace hopscope::cuda {

/// The samples `held` of a signal. All others count as zero.
struct DeviceSamples {
  const void* data = nullptr;  ///< Of sample held.begin.
  Range held;
  bool is_int16 = false;  ///< The tapers then include the factor 1/32768.
  bool is_complex = false;
  std::int64_t clip_pitch = 0;

  HOPSCOPE_HOST_DEVICE int sample_bytes() const { return (is_int16 ? 2 : 4) * (is_complex ? 2 : 1); }
  HOPSCOPE_HOST_DEVICE DeviceSamples of_clip(std::int64_t clip) const {
    return {static_cast<const char*>(data) + clip * clip_pitch * sample_bytes(), held, is_int16, is_complex};
  }
};

struct FrameSource {
  DeviceSamples samples;
  FrameGrid frames;
  const float* tapers = nullptr;  ///< As FftPath::arrange has ordered them.
  int taper_count = 1;
  int fft_size = 0;
};

/// Some columns, and of each the frames [skip, skip + span) counted from its first. A column too long for one
/// launch is covered by several tiles in turn.
///
/// Where frames are written one by one, each clip is a column, and all have the same frames.
struct Tile {
  static Tile of_clips(FrameRange frames, std::int64_t clips) {
    return {{static_cast<double>(frames.begin), 0, frames.size(), frames.end}, {0, clips}, 0, frames.size()};
  }
  ColumnGrid grid;
  ColumnRange columns;
  std::int64_t skip = 0;
  std::int64_t span = 1;

  /// The tile's frames of its column number `index`.
  HOPSCOPE_HOST_DEVICE FrameRange frames(std::int64_t index) const {
    const Range all = grid.frames(columns.begin + index);
    return all.within({all.begin + skip, all.begin + skip + span});
  }
  FrameRange frames() const { return {frames(0).begin, frames(columns.size() - 1).end}; }
};

/// Bands are summed in two steps. First each thread takes a chunk of consecutive bins, the same number for all, and
/// sums each piece of it that lies on one slope. Then each band adds up its few pieces.
struct alignas(8) BandChunk {
  int first_piece = 0;
  unsigned last_bins = 0;  ///< A bit for each bin that ends a piece.
};
struct alignas(16) BandPieces {
  int first = 0;
  int first_falling = 0;
  int end = 0;
  float gain = 0;
};
struct DeviceBands {
  const BandPieces* bands = nullptr;  ///< Null for a job without any.
  const BandChunk* chunks = nullptr;
  const float4* rises = nullptr;  ///< [four bins of a chunk][chunk]
  int chunk_count = 0;
  int piece_count = 0;
};
/// For all paths but the fused one. An odd number spreads the threads' loads over the banks of shared memory.
constexpr int usual_chunk_bins = 7;

/// Where a tile's columns go. A tile with skip > 0 pools into what is there, or writes its frames after it.
struct PoolTarget {
  float* columns = nullptr;
  int values = 0;  ///< Of a pooled column, or of one frame.
  bool mean = false;
  float edge_gain = 1;
  ColumnKind kind = ColumnKind::pooled;
  std::int64_t clip_floats = 0;  ///< From one clip's first frame to the next one's.
  DeviceBands bank = {};

  /// For frames that are written one by one, counted from the tile's first.
  HOPSCOPE_HOST_DEVICE float* place_of(const Tile& tile, std::int64_t clip, std::int64_t frame) const {
    return columns + clip * clip_floats + (tile.skip + frame) * values;
  }
};

/// Pools two powers: by their sum, or else by the larger.
HOPSCOPE_HOST_DEVICE inline float combine(float a, float b, bool adds) { return adds ? a + b : fmaxf(a, b); }

/// Where a frame sits among a CellTarget's cells.
struct alignas(8) FrameHome {
  int cell;
  float within;
};

/// Reassigned power adds up in `sums`, laid out [cell][row]. The order of the atomic additions varies, and with it the
/// last bit of a sum.
struct CellTarget {
  Reassignment plan;
  Range cells;
  float* sums = nullptr;
  int pitch = 0;  ///< From one cell to the next: the rows, in whole cache lines.
  // locate_cells fills these two. They take double precision, which most GPUs do slowly.
  float* weights = nullptr;    ///< Of the cells.
  FrameHome* homes = nullptr;  ///< Of the frames in one launch.
};

// Fused kernels: window, FFT, power and pooling without a round trip through memory.

constexpr int smallest_fused_size = 64;
constexpr int largest_fused_size = 16384;
/// Where weight n of a taper goes, so that each thread finds its weights in groups of four.
int fused_taper_index(int fft_size, int n);

/// How a tile's frames are dealt out. Its columns lie in a row, `pitch` places apart, and each of `count` teams of
/// threads takes the next `frames` places.
struct Shares {
  int pitch = 1;
  int frames = 1;
  int count = 1;
  /// [share][value], for a share that starts in mid-column. These join their columns afterwards, in a fixed order.
  float* leftovers = nullptr;

  bool splits_columns() const { return frames % pitch != 0; }
};

/// Where a team writes what it has pooled of one column.
struct Piece {
  float* out;
  float scale;     ///< Makes a sum its part of the mean.
  bool continues;  ///< An earlier tile's result is there.

  HOPSCOPE_HOST_DEVICE static Piece at(int place, const Tile& tile, const Shares& shares, const PoolTarget& target) {
    const int column = place / shares.pitch;
    const bool opens_column = place % shares.pitch == 0;
    const float count = target.mean ? static_cast<float>(tile.grid.frames(tile.columns.begin + column).size()) : 1;
    return {.out = opens_column ? target.columns + std::int64_t{column} * target.values
                                : shares.leftovers + std::int64_t{place / shares.frames} * target.values,
            .scale = 1 / fmaxf(count, 1),
            .continues = opens_column && tile.skip > 0};
  }

  HOPSCOPE_HOST_DEVICE void put(int bin, float pooled, int fft_size, const PoolTarget& target) const {
    const float power = pooled * (bin == 0 || 2 * bin == fft_size ? scale * target.edge_gain : scale);
    out[bin] = continues ? combine(out[bin], power, target.mean) : power;
  }
};

/// Pools the leftovers into their columns, where there are any.
void join_shares(const Tile& tile, const Shares& shares, const PoolTarget& target, const Stream& stream);

/// The forms of the pooling kernel. `sliding` takes frames a quarter of the size apart, which is the automatic hop.
/// At a hop that divides that, it goes over a column in several passes, each taking every so-manyth frame.
enum class PoolKernel { any_hop, sliding, many_tapers };
constexpr PoolKernel pool_kernel_for(int fft_size, std::int64_t hop, int taper_count, const ColumnGrid& grid) {
  constexpr std::int64_t shortest_pass_frames = 16;
  if (taper_count > 1) return PoolKernel::many_tapers;
  const std::int64_t passes = fft_size / 4 / hop;
  const bool slides = passes * hop == fft_size / 4 &&
                      (passes == 1 || (passes <= 4 && grid.frames_per_column >= passes * shortest_pass_frames));
  return slides ? PoolKernel::sliding : PoolKernel::any_hop;
}

/// How many frames the device works on at once; 0 where the kernel does not fit. The first call loads the kernel.
int fused_pool_teams(int fft_size, PoolKernel kernel);
void fused_pool(PoolKernel kernel, const FrameSource& source, const Tile& tile, const Shares& shares,
                const PoolTarget& target, const Stream& stream);

/// The same for frames that are written one by one.
int fused_frame_teams(int fft_size);
int fused_chunk_bins(int fft_size);
void fused_frames(const FrameSource& source, const Tile& tile, const Shares& shares, const PoolTarget& target,
                  const Stream& stream);

// The same for complex samples: pooled columns of any tapers, or frames one by one.
constexpr int largest_fused_iq_size = largest_fused_size / 2;
int fused_iq_taper_index(int fft_size, int n);
/// The kernel that pools one taper is apart from the one for all else, since it needs fewer registers.
enum class IqKernel { plain, general };
int fused_iq_teams(int fft_size, IqKernel kernel);
void fused_iq(IqKernel kernel, const FrameSource& source, const Tile& tile, const Shares& shares,
              const PoolTarget& target, const Stream& stream);

/// Where only the loudest is kept, both are the same.
struct SourcePair {
  FrameSource sides[2];
};
/// Makes columns of CrossSums. Returns false, and does nothing, where the size's kernel does not fit the device.
bool fused_pair(const SourcePair& sources, const Tile& tile, const PoolTarget& target, const Stream& stream);
/// The same from the complex spectra of all the tile's frames, which are `frame_floats` apart.
void pool_spectra(const float* a, const float* b, int frame_floats, const Tile& tile, const PoolTarget& target,
                  const Stream& stream);

/// From compute capability 9.0, one block's shared memory holds a frame of this size, and a cluster of two holds twice
/// that.
constexpr int smallest_cluster_size = 32768;
/// As for the fused kernels, with one taper. 0 for other sizes, and where the device, or the code compiled for it, has
/// no clusters.
int cluster_pool_teams(int fft_size);
void cluster_pool(const FrameSource& source, const Tile& tile, const Shares& shares, const PoolTarget& target,
                  const Stream& stream);

void locate_cells(FrameRange frames, const CellTarget& target, const Stream& stream);
int fused_reassign_teams(int fft_size);
void fused_reassign(const FrameSource& source, FrameRange frames, const CellTarget& target, const Stream& stream);

// The kernels on either side of cuFFT. A batch is laid out [column][frame][taper][point]. An even size is
// transformed as half as many complex points, and the kernel that reads the result unpacks it. Complex samples need
// no packing.

HOPSCOPE_HOST_DEVICE constexpr int complex_points(int fft_size, bool is_complex) {
  return fft_size % 2 == 0 && !is_complex ? fft_size / 2 : fft_size;
}
void window_batch(const FrameSource& source, const Tile& tile, float2* batch, const Stream& stream);
void pool_batch(const FrameSource& source, const Tile& tile, const float2* batch, const PoolTarget& target,
                const Stream& stream);
/// For frames that are written one by one.
void unpack_batch(const FrameSource& source, const Tile& tile, const float2* batch, const PoolTarget& target,
                  const Stream& stream);
/// Likewise their bands. `pieces` has room for those of all the tile's frames.
void sum_batch_bands(const FrameSource& source, const Tile& tile, const float2* batch, float2* pieces,
                     const PoolTarget& target, const Stream& stream);
void reassign_batch(FrameRange frames, const float2* batch, const CellTarget& target, const Stream& stream);

/// Pools cells into the columns that they belong to, and clears them. target.columns is that of `columns.begin`.
void pool_cells(const CellTarget& cells, ColumnRange columns, const PoolTarget& target, const Stream& stream);

}  // namespace hopscope::cuda
