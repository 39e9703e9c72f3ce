// Frames that are written one by one, from the fused FFT. A team puts its spectrum in order in shared memory, and from
// there writes whole cache lines, or sums the bands.

#include "engine/cuda/frame_values.cuh"
#include "engine/cuda/team_fft.cuh"

namespace hopscope::cuda {
namespace {

/// Writes value_of(bin) for all bins. Each store of the team's starts at a multiple of its length, wherever `out` lies.
template <int N, class Value, class ValueOf>
__device__ __forceinline__ void write_bins(Value* out, ValueOf value_of) {
  using Fft = TeamFft<N>;
  constexpr int aligned_values = Fft::threads < 32 ? Fft::threads : 32;
  const int first =
      Fft::thread() - static_cast<int>(reinterpret_cast<std::uintptr_t>(out) / sizeof(Value) % aligned_values);
#pragma unroll
  for (int step = 0; step <= Fft::rows; ++step) {
    const int bin = first + step * Fft::threads;
    if ((step > 0 || bin >= 0) && (step < Fft::rows || bin <= N / 2)) __stcs(out + bin, value_of(bin));
  }
}

// The three ways to finish a frame. `own` is the team's shared memory, and `out` is null for a team that only keeps in
// step.

template <int N>
__device__ __forceinline__ void write_complex(const Complex* spectrum, float2* own, float* out) {
  using Fft = TeamFft<N>;
#pragma unroll
  for (int i = 0; i < Fft::results; ++i) {
    const Complex x = Fft::true_value(spectrum[i], i);
    if (Fft::holds(i)) own[Fft::bin(i)] = {x.re, x.im};
  }
  Fft::sync();
  if (out != nullptr) write_bins<N>(reinterpret_cast<float2*>(out), [own](int bin) { return own[bin]; });
}

/// The teams of a warp start in different banks.
template <class Fft>
__device__ __forceinline__ float* powers_in(float2* own) {
  return reinterpret_cast<float*>(own) + ((Fft::team() * (Fft::threads - 2 * Fft::team_values)) & 31);
}

template <int N>
__device__ __forceinline__ void write_powers(const Complex* spectrum, float2* own, float* out,
                                             const PoolTarget& target) {
  using Fft = TeamFft<N>;
  float* const powers = powers_in<Fft>(own);
#pragma unroll
  for (int i = 0; i < Fft::results; ++i) {
    if (Fft::holds(i)) powers[Fft::bin(i)] = power_of(spectrum[i]) * (Fft::at_edge(i) ? target.edge_gain : 1);
  }
  Fft::sync();
  if (out == nullptr) return;
  if (target.kind == ColumnKind::db) {
    write_bins<N>(out, [powers](int bin) { return frame_value(powers[bin], ColumnKind::db); });
  } else {
    write_bins<N>(out, [powers](int bin) { return powers[bin]; });
  }
}

/// Each thread has one chunk.
template <int N>
__device__ __forceinline__ void write_bands(const Complex* spectrum, float2* own, float* out,
                                            const PoolTarget& target) {
  using Fft = TeamFft<N>;
  constexpr int gap = 4;  // After each chunk, which keeps the threads' loads in different banks.
  float* const powers = powers_in<Fft>(own);
#pragma unroll
  for (int i = 0; i <= Fft::rows; ++i) {
    if (Fft::holds(i)) powers[Fft::bin(i) + gap * Fft::chunk(i)] = power_of(spectrum[i]);
  }
  const ChunkOfBands<Fft::rows> chunk(target.bank, Fft::thread(), Fft::threads);
  Fft::sync();

  alignas(16) float of_chunk[Fft::rows];
  const auto* const quads = reinterpret_cast<const float4*>(powers + Fft::thread() * (Fft::rows + gap));
#pragma unroll
  for (int quad = 0; quad < Fft::rows / 4; ++quad) reinterpret_cast<float4*>(of_chunk)[quad] = quads[quad];
  Fft::sync();
  chunk.sum(of_chunk, own);
  Fft::sync();

  constexpr int depth = 4;  // Bands whose loads are under way at once.
  for (int first = Fft::thread(); first < target.values && out != nullptr; first += depth * Fft::threads) {
    BandPieces bands[depth];
#pragma unroll
    for (int i = 0; i < depth; ++i) bands[i] = pieces_of(target.bank, min(first + i * Fft::threads, target.values - 1));
    float values[depth];
    band_values(bands, own, target.kind, values);
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      if (first + i * Fft::threads < target.values) __stcs(out + first + i * Fft::threads, values[i]);
    }
  }
}

/// Threads per multiprocessor to leave registers for.
constexpr int frame_threads(int fft_size) {
  if (samples_per_thread(fft_size) < 64) return 512;
  return fft_size <= 2048 ? 384 : 256;
}

/// A team takes a share of consecutive frames, which may run on into the next clips.
template <int N>
__global__ void __launch_bounds__(TeamFft<N>::block_threads, frame_threads(N) / TeamFft<N>::block_threads)
    frames_kernel(const FrameSource source, const Tile tile, const Shares shares, const PoolTarget target) {
  using Fft = TeamFft<N>;
  extern __shared__ __align__(16) float2 shared[];
  const Fft fft(shared);
  float2* const own = shared + Fft::team() * Fft::team_values;
  const int clips = static_cast<int>(tile.columns.size());
  const int first = min(blockIdx.x * Fft::block_teams + Fft::team(), shares.count) * shares.frames;
  const std::int64_t first_frame = tile.frames(0).begin;
  int clip = min(first / shares.pitch, clips - 1);
  int frame = first % shares.pitch;

  FrameReader<Fft::threads, Fft::radix, false> reader{};
  DeviceSamples samples = source.samples.of_clip(tile.columns.begin + clip);
  reader.begin(samples, source.frames.start(first_frame + frame));
  for (int left = min(shares.frames, clips * shares.pitch - first); Fft::any(left > 0); --left) {
    float x[Fft::radix];
    reader.read(samples, x);
    Complex spectrum[Fft::results];
    fft.run(x, source.tapers, spectrum, [&] { reader.advance(samples, static_cast<int>(source.frames.hop)); });

    float* const out = left > 0 ? target.place_of(tile, clip, frame) : nullptr;
    if (target.bank.bands != nullptr) {
      write_bands<N>(spectrum, own, out, target);
    } else if (target.kind == ColumnKind::complex) {
      write_complex<N>(spectrum, own, out);
    } else {
      write_powers<N>(spectrum, own, out, target);
    }
    Fft::sync();

    if (++frame == shares.pitch && left > 1) {
      frame = 0;
      samples = source.samples.of_clip(tile.columns.begin + ++clip);
      reader.begin(samples, source.frames.start(first_frame));
    }
  }
}

}  // namespace

int fused_chunk_bins(int fft_size) { return samples_per_thread(fft_size) / 2; }

int fused_frame_teams(int fft_size) {
  return with_fused_size(fft_size, [](auto size) {
    using Fft = TeamFft<size>;
    return Fft::block_teams * resident_blocks<Fft, frames_kernel<size>>();
  });
}

void fused_frames(const FrameSource& source, const Tile& tile, const Shares& shares, const PoolTarget& target,
                  const Stream& stream) {
  with_fused_size(source.fft_size, [&](auto size) {
    launch_teams<TeamFft<size>, frames_kernel<size>>(shares.count, stream, source, tile, shares, target);
  });
}

}  // namespace hopscope::cuda
