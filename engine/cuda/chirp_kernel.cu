#include "engine/cuda/centred_fft.cuh"
#include "engine/cuda/chirp_kernel.hpp"
#include "engine/cuda/device_limits.hpp"
#include "engine/cuda/frame_reads.cuh"

namespace hopscope::cuda {
namespace {

/// A frame's samples by their place in it. Those that are not held, or lie past its end, are zero.
class FrameSamples {
 public:
  __device__ FrameSamples(const FrameSource& source, std::int64_t frame) : samples_(source.samples) {
    first_ = source.frames.start(frame) - samples_.held.begin;
    const Range inside = Range{-first_, samples_.held.size() - first_}.within({0, source.fft_size});
    skipped_ = inside.begin;
    count_ = inside.size();
  }

  /// This thread's samples of each point, for points a row apart.
  template <int Points, int Each>
  __device__ __forceinline__ void read(float (&x)[Points * Each]) const {
    if (!samples_.is_int16) return read_words<float, Points, Each>(x);
    read_words<std::int16_t, Points, Each>(x);
    convert_int16(x);
  }

 private:
  template <class Sample, int Points, int Each>
  __device__ __forceinline__ void read_words(float (&x)[Points * Each]) const {
    const int own = threadIdx.x * Each;
    const Sample* mine = static_cast<const Sample*>(samples_.data) + first_ + own;
    asm("" : "+l"(mine));  // Or the compiler keeps an address for each load, in registers that it does not have.
#pragma unroll
    for (int i = 0; i < Points * Each; ++i) {
      const int offset = i / Each * Each * chirp_threads + i % Each;
      x[i] = static_cast<unsigned>(own - skipped_ + offset) < count_ ? word_of(__ldg(mine + offset)) : 0;
    }
  }

  const DeviceSamples& samples_;
  std::int64_t first_;
  int skipped_;
  unsigned count_;
};

/// A block's work. All its threads must make the same calls. A thread pools the bins thread + 256 j, and no others.
template <bool Paired>
class Block {
 public:
  __device__ Block(const ChirpShape& shape, const ChirpTables& tables, float2* shared)
      : shape_(shape),
        tables_(tables),
        rows_(shared),
        pooled_(reinterpret_cast<float*>(shared + shape.row_values())),
        summed_(pooled_ + shape.bins()) {}

  __device__ __forceinline__ void pool(const FrameSource& source, Range frames, bool mean) const {
    for (int bin = threadIdx.x; bin < shape_.bins(); bin += chirp_threads) {
      pooled_[bin] = 0;
      if (shape_.sums_tapers) summed_[bin] = 0;
    }

    Item next{frames.begin, 0};
    for (int left = frames.size() * source.taper_count; left > 0; left -= shape_.slots) {
      const int slots = min(left, shape_.slots);
      const int first_taper = next.taper;
      with_radix(ChirpRadices(), shape_.radix, [&](auto radix) {
        if constexpr (radix <= most_short_rows) {
          if (try_short_first_passes<radix>(source, next, slots)) return;
        }
#pragma unroll 1
        for (int slot = 0; slot < slots; ++slot, next.advance(source)) first_pass<radix>(source, next, slot);
      });
      prefetch_after(source, source.samples, next.frame - 1, shape_.slots, threadIdx.x);
      __syncthreads();
      convolve_rows(slots * shape_.radix);
      __syncthreads();
      pool_slots(source, slots, first_taper, mean);
    }
  }

  __device__ __forceinline__ void write(const Piece& piece, const PoolTarget& target) const {
    for (int bin = threadIdx.x; bin < target.values; bin += chirp_threads)
      piece.put(bin, pooled_[bin], shape_.fft_size, target);
  }

 private:
  /// What one slot transforms.
  struct Item {
    std::int64_t frame;
    int taper;

    __device__ void advance(const FrameSource& source) {
      if (++taper < source.taper_count) return;
      taper = 0;
      ++frame;
    }
  };

  /// The most rows that a frame's points fill, and that hold wanted results. The convolution is as long as both.
  __device__ static constexpr int input_rows(int radix) { return Paired ? (radix + 1) / 2 : (2 * radix + 2) / 3; }
  __device__ static constexpr int output_rows(int radix) { return Paired ? (radix + 1) / 2 : radix / 3 + 1; }

  __device__ __forceinline__ float2* point(int slot, unsigned index) const {
    return rows_ + slot * shape_.radix * chirp_row_pitch + index / chirp_side * chirp_line_pitch + index % chirp_side;
  }

  /// The complex weights of a point's samples.
  using Weights = std::conditional_t<Paired, float4, float2>;
  static constexpr int point_samples = Paired ? 2 : 1;
  /// With so few rows a slot is done in less time than its samples take to load.
  static constexpr int most_short_rows = 8;

  template <int Radix>
  __device__ __forceinline__ void first_pass(const FrameSource& source, Item item, int slot) const {
    float samples[input_rows(Radix) * point_samples];
    FrameSamples(source, item.frame).read<input_rows(Radix), point_samples>(samples);

    const auto* const taper = reinterpret_cast<const Weights*>(source.tapers + item.taper * shape_.taper_floats());
    Weights weights[input_rows(Radix)];
#pragma unroll
    for (int j = 0; j < input_rows(Radix); ++j)
      weights[j] = __ldg(taper + min(static_cast<int>(threadIdx.x) + j * chirp_threads, shape_.points() - 1));
    weigh_into_rows<Radix>(samples, weights, slot);
  }

  /// Does all slots at once, unless there are several tapers or a frame reaches past the samples that are held.
  template <int Radix>
  __device__ __forceinline__ bool try_short_first_passes(const FrameSource& source, Item& next, int slots) const {
    const DeviceSamples& samples = source.samples;
    const std::int64_t start = source.frames.start(next.frame);
    const std::int64_t end = source.frames.start(next.frame + slots - 1) + source.fft_size;
    if (source.taper_count > 1 || start < samples.held.begin || end > samples.held.end) return false;

    const std::int64_t index = start - samples.held.begin;
    if (samples.is_int16) {
      short_first_passes<Radix>(source, static_cast<const std::int16_t*>(samples.data) + index, slots);
    } else {
      short_first_passes<Radix>(source, static_cast<const float*>(samples.data) + index, slots);
    }
    next.frame += slots;
    return true;
  }

  template <int Radix, class Sample>
  __device__ __forceinline__ void short_first_passes(const FrameSource& source, const Sample* frame, int slots) const {
    int thread = threadIdx.x;
    asm volatile("" : "+r"(thread));  // Or what follows from it would be kept throughout, for every radix.
    const auto* const taper = reinterpret_cast<const Weights*>(source.tapers) + thread;
    const auto is_in_frame = [&](int row) { return thread + row * chirp_threads < shape_.points(); };
    Weights weights[input_rows(Radix)];
#pragma unroll
    for (int j = 0; j < input_rows(Radix); ++j)
      weights[j] = is_in_frame(j) ? __ldg(taper + j * chirp_threads) : Weights{};

    frame += thread * point_samples;

#pragma unroll(Radix <= 4 ? 4 : 2)
    for (int slot = 0; slot < slots; ++slot, frame += source.frames.hop) {
      asm("" : "+l"(frame));
      float samples[input_rows(Radix) * point_samples];
#pragma unroll
      for (int i = 0; i < input_rows(Radix) * point_samples; ++i) {
        const int row = i / point_samples;
        samples[i] = is_in_frame(row) ? __ldg(frame + row * chirp_threads * point_samples + i % point_samples) : 0;
      }
      weigh_into_rows<Radix>(samples, weights, slot);
    }
  }

  /// Weights the samples, and takes the DFT across the rows.
  template <int Radix>
  __device__ __forceinline__ void weigh_into_rows(const float* samples, const Weights* weights, int slot) const {
    Complex x[Radix] = {};
#pragma unroll
    for (int j = 0; j < input_rows(Radix); ++j) {
      const Weights w = weights[j];
      if constexpr (Paired) {
        x[j] = {fmaf(samples[2 * j], w.x, samples[2 * j + 1] * w.z),
                fmaf(samples[2 * j], w.y, samples[2 * j + 1] * w.w)};
      } else {
        x[j] = {samples[j] * w.x, samples[j] * w.y};
      }
    }
    dft<Radix>(x);
    float2* const out = point(slot, threadIdx.x);
#pragma unroll
    for (int k = 0; k < Radix; ++k) out[k * chirp_row_pitch] = {x[k].re, x[k].im};
  }

  __device__ __forceinline__ void twisted(const Complex* x, int set, Complex* out) const {
    Complex twiddles[chirp_side / 2];
#pragma unroll
    for (int i = 0; i < chirp_side / 4; ++i) {
      const float4 pair = __ldg(tables_.twiddles + set + i * most_twiddle_sets);
      twiddles[2 * i] = {pair.x, pair.y};
      twiddles[2 * i + 1] = {pair.z, pair.w};
    }
    centred_fft<chirp_side>(x, twiddles, out);
  }

  __device__ __forceinline__ void transform_column(float2* column, int twiddle_set) const {
    Complex x[chirp_side];
    Complex out[chirp_side];
#pragma unroll
    for (int i = 0; i < chirp_side; ++i) x[i] = complex_of(column[i * chirp_line_pitch]);
    twisted(x, twiddle_set, out);
#pragma unroll
    for (int i = 0; i < chirp_side; ++i) column[i * chirp_line_pitch] = {out[i].re, out[i].im};
  }

  /// Ends the first FFT, multiplies by the response and begins the second. That one runs forwards too, on the
  /// conjugate, so the result is the convolution's conjugate.
  __device__ __forceinline__ void filter_line(float4* line, int row, int lane) const {
    Complex x[chirp_side];
    Complex spectrum[chirp_side];
#pragma unroll
    for (int i = 0; i < chirp_side / 2; ++i) {
      const float4 pair = line[i];
      x[2 * i] = {pair.x, pair.y};
      x[2 * i + 1] = {pair.z, pair.w};
    }
    twisted(x, row * chirp_side + lane, spectrum);
    const float4* response = tables_.response + row * (chirp_threads / 2) + lane;
#pragma unroll
    for (int i = 0; i < chirp_side / 2; ++i) {
      const float4 pair = __ldg(response + i * chirp_side);
      x[2 * i] = conjugate(product(spectrum[2 * i], {pair.x, pair.y}));
      x[2 * i + 1] = conjugate(product(spectrum[2 * i + 1], {pair.z, pair.w}));
    }
    dft<chirp_side>(x);
#pragma unroll
    for (int i = 0; i < chirp_side / 2; ++i) line[i] = {x[2 * i].re, x[2 * i].im, x[2 * i + 1].re, x[2 * i + 1].im};
  }

  /// Half a warp has each row to itself.
  __device__ __forceinline__ void convolve_rows(int rows) const {
    const int lane = threadIdx.x % chirp_side;
#pragma unroll 1
    for (int index = threadIdx.x / chirp_side; (index & ~1) < rows; index += chirp_side) {
      const int row = index % shape_.radix;
      float2* const values = rows_ + index * chirp_row_pitch;
      transform_column(values + lane, shape_.radix * chirp_side + row);
      __syncwarp();
      filter_line(reinterpret_cast<float4*>(values + lane * chirp_line_pitch), row, lane);
      __syncwarp();
      transform_column(values + lane, shape_.radix * (chirp_side + 1) + lane);
    }
  }

  /// Ends the second FFT, and calls take(point, value) for this thread's results.
  template <int Radix, class Take>
  __device__ __forceinline__ void last_pass(int slot, Take take) const {
    const float2* const values = point(slot, threadIdx.x);
    const float4 turns = __ldg(tables_.turns + threadIdx.x);
    Complex x[Radix];
#pragma unroll
    for (int k = 0; k < Radix; ++k) x[k] = complex_of(values[k * chirp_row_pitch]);
    twist(x, {turns.x, turns.y}, {turns.z, turns.w});
    dft<Radix>(x);
#pragma unroll
    for (int j = 0; j < output_rows(Radix); ++j) take(threadIdx.x + j * chirp_threads, x[j]);
  }

  __device__ __forceinline__ void add(int bin, Complex value, bool ends_frame, bool mean) const {
    float power = fmaf(value.re, value.re, value.im * value.im);
    if (shape_.sums_tapers) {
      power += summed_[bin];
      summed_[bin] = ends_frame ? 0 : power;
      if (!ends_frame) return;
    }
    pooled_[bin] = combine(pooled_[bin], power, mean);
  }

  __device__ __forceinline__ void pool_slots(const FrameSource& source, int slots, int first_taper, bool mean) const {
    const auto ends_frame = [&](int slot) {
      return !shape_.sums_tapers || (first_taper + slot + 1) % source.taper_count == 0;
    };
    with_radix(ChirpRadices(), shape_.radix, [&](auto radix) {
#pragma unroll 1
      for (int slot = 0; slot < slots; ++slot) {
        const bool ends = ends_frame(slot);
        last_pass<radix>(slot, [&](int index, Complex value) {
          if constexpr (Paired) {
            *point(slot, index) = {value.re, value.im};
          } else if (index < shape_.bins()) {
            add(index, value, ends, mean);
          }
        });
      }
    });
    if constexpr (!Paired) return;

    __syncthreads();
    const int points = shape_.points();
#pragma unroll 1
    for (int bin = threadIdx.x; bin <= points; bin += chirp_threads) {
      const float4 factors = __ldg(tables_.unpack + bin);
      const int own = bin == points ? 0 : bin;
      const int mirror = own == 0 ? 0 : points - own;
      for (int slot = 0; slot < slots; ++slot) {
        const Complex part = product(conjugate(complex_of(*point(slot, own))), {factors.x, factors.y});
        add(bin, add_product(part, {factors.z, factors.w}, complex_of(*point(slot, mirror))), ends_frame(slot), mean);
      }
    }
    __syncthreads();
  }

  const ChirpShape& shape_;
  const ChirpTables& tables_;
  float2* rows_;
  float* pooled_;
  float* summed_;
};

template <bool Paired>
__global__ void __launch_bounds__(chirp_threads, 3)
    chirp_kernel(const HOPSCOPE_GRID_CONSTANT ChirpShape shape, const HOPSCOPE_GRID_CONSTANT ChirpTables tables,
                 const HOPSCOPE_GRID_CONSTANT FrameSource source, const Tile tile, const Shares shares,
                 const PoolTarget target) {
  extern __shared__ __align__(16) float2 shared[];
  const Block<Paired> block(shape, tables, shared);
  for (PieceWalk walk(blockIdx.x, tile, shares); walk.has_piece(); walk.advance()) {
    block.pool(source, walk.frames(), target.mean);
    block.write(walk.piece(target), target);
  }
}

auto kernel_for(const ChirpShape& shape) { return shape.is_paired() ? chirp_kernel<true> : chirp_kernel<false>; }

}  // namespace

int chirp_pool_teams(const ChirpShape& shape) {
  return std::max(1, resident_blocks(kernel_for(shape), chirp_threads, shape.shared_bytes()));
}

void chirp_pool(const ChirpShape& shape, const ChirpTables& tables, const FrameSource& source, const Tile& tile,
                const Shares& shares, const PoolTarget& target, const Stream& stream) {
  const auto kernel = kernel_for(shape);
  kernel<<<shares.count, chirp_threads, shape.shared_bytes(), stream.get()>>>(shape, tables, source, tile, shares,
                                                                              target);
  check_launch();
  join_shares(tile, shares, target, stream);
}

}  // namespace hopscope::cuda
