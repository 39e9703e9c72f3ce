// Columns of CrossSums. Two teams share a column: each transforms one signal's frame, hands half of its spectrum to the
// other, and keeps the sums of the other half in registers. Where only the loudest is kept, they take frames in turn.

#include "engine/cuda/team_fft.cuh"

namespace hopscope::cuda {
namespace {

/// Past this, two teams' registers do not fit a block.
constexpr int largest_pair_size = 8192;

template <int N>
struct Duo {
  using Fft = TeamFft<N>;
  static constexpr int block_threads = 2 * Fft::block_threads;
  static constexpr int block_teams = Fft::block_teams;  ///< Columns at a time.
  static constexpr int shared_bytes = 2 * Fft::shared_bytes;
  static constexpr int half = Fft::results / 2;
  /// Threads per multiprocessor to leave registers for.
  static constexpr int resident_threads = Fft::radix < 64 ? 512 : 256;
};

__device__ __forceinline__ void add_frame(CrossSums& sums, Complex a, Complex b) {
  sums.power_a = fmaf(a.re, a.re, fmaf(a.im, a.im, sums.power_a));
  sums.power_b = fmaf(b.re, b.re, fmaf(b.im, b.im, sums.power_b));
  sums.re = fmaf(a.re, b.re, fmaf(a.im, b.im, sums.re));
  sums.im = fmaf(a.re, b.im, fmaf(-a.im, b.re, sums.im));
}

__device__ __forceinline__ void keep_if_louder(CrossSums& sums, Complex a) {
  sums = sums.pooled_with({power_of(a), sums.power_b, a.re, a.im}, true);
}

/// Calls action(std::integral_constant<int, side>).
template <class Action>
__device__ __forceinline__ void with_side(int side, Action action) {
  side == 0 ? action(std::integral_constant<int, 0>()) : action(std::integral_constant<int, 1>());
}

/// An earlier tile's sums may be there.
__device__ __forceinline__ void put_sums(CrossSums sums, std::int64_t column, int bin, const Tile& tile,
                                         const PoolTarget& target) {
  const int bins = target.values / CrossSums::floats;
  if (bin >= bins) return;
  float* const out = target.columns + column * target.values;
  if (tile.skip > 0) sums = CrossSums::at(out, bins, bin).pooled_with(sums, target.kind == ColumnKind::loudest);
  sums.put(out, bins, bin);
}

template <int N>
__global__ void __launch_bounds__(Duo<N>::block_threads, Duo<N>::resident_threads / Duo<N>::block_threads)
    pair_kernel(const HOPSCOPE_GRID_CONSTANT SourcePair sources, const Tile tile, const PoolTarget target) {
  using Fft = TeamFft<N>;
  constexpr int half = Duo<N>::half;
  extern __shared__ __align__(16) float2 shared[];
  const int team = threadIdx.x / Fft::threads;
  const int side = team / Fft::block_teams;
  float2* const own = shared + team * Fft::team_values;
  const float2* const other = shared + (team ^ Fft::block_teams) * Fft::team_values;
  const Fft fft(own - Fft::team() * Fft::team_values);

  const FrameSource& source = sources.sides[side];
  const bool keeps_loudest = target.kind == ColumnKind::loudest;
  const std::int64_t column = std::int64_t{blockIdx.x} * Fft::block_teams + team % Fft::block_teams;
  const FrameRange frames = column < tile.columns.size() ? tile.frames(column) : FrameRange();
  const int stride = keeps_loudest ? 2 : 1;
  const int skipped = keeps_loudest ? side : 0;
  const int count = static_cast<int>(frames.size()) - skipped;

  FrameReader<Fft::threads, Fft::radix, false> reader{};
  reader.begin(source.samples, source.frames.start(frames.begin + skipped));
  CrossSums sums[half];
  for (int done = 0; done < tile.span; done += stride) {
    if (done >= count) reader.begin(source.samples, source.samples.held.end);  // Zeros change no sum.
    float x[Fft::radix];
    reader.read(source.samples, x);
    Complex spectrum[Fft::results];
    fft.run(x, source.tapers, spectrum,
            [&] { reader.advance(source.samples, stride * static_cast<int>(source.frames.hop)); });

    with_side(side, [&](auto known_side) {
      const Complex* const given = spectrum + (1 - known_side) * half;
#pragma unroll
      for (int i = 0; i < half; ++i) own[i * Fft::threads + Fft::thread()] = {given[i].re, given[i].im};
    });
    __syncthreads();
    with_side(side, [&](auto known_side) {
      const auto of_side = [&](int wanted, int i) {
        return wanted == known_side ? spectrum[known_side * half + i]
                                    : complex_of(other[i * Fft::threads + Fft::thread()]);
      };
      if (keeps_loudest) {
#pragma unroll
        for (int i = 0; i < half; ++i) {
          keep_if_louder(sums[i], of_side(0, i));
          keep_if_louder(sums[i], of_side(1, i));
        }
      } else {
#pragma unroll
        for (int i = 0; i < half; ++i) add_frame(sums[i], of_side(0, i), of_side(1, i));
      }
    });
    __syncthreads();
  }

  if (column >= tile.columns.size()) return;
  with_side(side, [&](auto known_side) {
#pragma unroll
    for (int i = 0; i < half; ++i) {
      // In conj(A) B the FFT's own turn cancels.
      const int result = known_side * half + i;
      const Complex kept{sums[i].re, sums[i].im};
      const Complex value =
          keeps_loudest ? Fft::true_value(kept, result) : (Fft::mirrored(result) ? conjugate(kept) : kept);
      if (Fft::holds(result))
        put_sums({sums[i].power_a, sums[i].power_b, value.re, value.im}, column, Fft::bin(result), tile, target);
    }
  });
}

constexpr int spectra_threads = 256;

/// A thread takes one bin of a column.
__global__ void pool_spectra_kernel(const float2* a, const float2* b, int frame_bins, std::int64_t first_frame,
                                    const Tile tile, const PoolTarget target) {
  const int bin = blockIdx.y * spectra_threads + threadIdx.x;
  if (bin >= frame_bins) return;
  const FrameRange frames = tile.frames(blockIdx.x);
  CrossSums sums;
  for (auto frame = frames.begin; frame < frames.end; ++frame) {
    const std::int64_t at = (frame - first_frame) * frame_bins + bin;
    if (target.kind == ColumnKind::loudest) {
      keep_if_louder(sums, complex_of(a[at]));
    } else {
      add_frame(sums, complex_of(a[at]), complex_of(b[at]));
    }
  }
  put_sums(sums, blockIdx.x, bin, tile, target);
}

}  // namespace

bool fused_pair(const SourcePair& sources, const Tile& tile, const PoolTarget& target, const Stream& stream) {
  return with_fused_size(sources.sides[0].fft_size, [&](auto size) {
    constexpr int n = decltype(size)::value;
    if constexpr (n <= largest_pair_size) {
      if (resident_blocks<Duo<n>, pair_kernel<n>>() == 0) return false;
      launch_teams<Duo<n>, pair_kernel<n>>(tile.columns.size(), stream, sources, tile, target);
    }
    return n <= largest_pair_size;
  });
}

void pool_spectra(const float* a, const float* b, int frame_floats, const Tile& tile, const PoolTarget& target,
                  const Stream& stream) {
  const dim3 grid(tile.columns.size(), ceil_div(target.values / CrossSums::floats, spectra_threads));
  pool_spectra_kernel<<<grid, spectra_threads, 0, stream.get()>>>(reinterpret_cast<const float2*>(a),
                                                                  reinterpret_cast<const float2*>(b), frame_floats / 2,
                                                                  tile.frames().begin, tile, target);
  check_launch();
}

}  // namespace hopscope::cuda
