#include "engine/cuda/butterflies.cuh"
#include "engine/cuda/device_limits.hpp"
#include "engine/cuda/frame_reads.cuh"
#include "engine/cuda/frame_values.cuh"
#include "engine/cuda/mixed_kernel.hpp"

namespace hopscope::cuda {
namespace {

/// first + count x stride in one instruction. Left to itself the compiler takes two, or keeps offsets in registers.
template <class Value>
__device__ __forceinline__ const Value* stepped(const Value* first, int count, int stride) {
  const Value* result = nullptr;
  asm volatile("mad.wide.s32 %0, %1, %2, %3;"
               : "=l"(result)
               : "r"(stride), "r"(count * int{sizeof(Value)}), "l"(first));
  return result;
}

/// Near the ends of what is held, with zeros outside. It is rare, so all radices share this slow form.
__device__ __noinline__ void read_at_edge(const DeviceSamples samples, std::int64_t index, int stride, int count,
                                          float* out) {
#pragma unroll 4
  for (int j = 0; j < count; ++j, index += stride) {
    out[j] = 0;
    if (index < 0 || index >= samples.held.end - samples.held.begin) continue;
    out[j] = samples.is_int16 ? __ldg(static_cast<const std::int16_t*>(samples.data) + index)
                              : __ldg(static_cast<const float*>(samples.data) + index);
  }
}

/// Samples that lie `stride` apart. `at_edge` has them where read_at_edge was needed, and is null otherwise.
template <int Count>
__device__ __forceinline__ void read_spaced(const DeviceSamples& samples, std::int64_t index, int stride,
                                            const float* at_edge, float (&x)[Count]) {
  if (at_edge != nullptr) {
#pragma unroll
    for (int j = 0; j < Count; ++j) x[j] = at_edge[j];
  } else if (samples.is_int16) {
#pragma unroll
    for (int j = 0; j < Count; ++j)
      x[j] = __ldg(stepped(static_cast<const std::int16_t*>(samples.data) + index, j, stride));
  } else {
#pragma unroll
    for (int j = 0; j < Count; ++j) x[j] = __ldg(stepped(static_cast<const float*>(samples.data) + index, j, stride));
  }
}

/// A block's work. All its threads must make the same calls.
class Block {
 public:
  __device__ Block(const MixedShape& shape, const MixedTables& tables, float2* shared)
      : shape_(shape),
        tables_(tables),
        group_(blockIdx.x % shape.groups),
        rows_(shared),
        pooled_(reinterpret_cast<float*>(shared + shape.row_values())) {}

  __device__ __forceinline__ void clear() const {
    const int values = (shape_.sums_tapers ? 2 : 1) * shape_.power_values();
    for (int i = threadIdx.x; i < values; i += blockDim.x) pooled_[i] = 0;
  }

  /// Takes as many of the frames as there are slots. Those that are not pooled stay in their rows.
  __device__ __forceinline__ void transform(const FrameSource& source, const DeviceSamples& samples,
                                            std::int64_t first_frame, int frames, const PoolTarget& target) const {
    const bool mean = target.mean;
    const int pooling_pass = is_one_frame(target.kind) ? -1 : shape_.pass_count - 1;
    float* const summed = pooled_ + shape_.power_values();
#pragma unroll 1
    for (int taper = 0; taper < source.taper_count; ++taper) {
      real_pass(source, samples, first_frame, frames, source.tapers + taper * mixed_taper_floats(shape_));
      if (frames > shape_.slots)
        prefetch_after(source, samples, first_frame + shape_.slots - 1, shape_.slots, threadIdx.x);
#pragma unroll 1
      for (int pass = 0; pass < shape_.pass_count; ++pass)
        complex_pass(pass, pass == pooling_pass, shape_.sums_tapers ? summed : pooled_, mean || shape_.sums_tapers);
      __syncthreads();
    }
    if (!shape_.sums_tapers) return;

    for (int i = threadIdx.x; i < shape_.power_values(); i += blockDim.x) {
      pooled_[i] = combine(pooled_[i], summed[i], mean);
      summed[i] = 0;
    }
    __syncthreads();
  }

  __device__ __forceinline__ void write(const Piece& piece, int fft_size, const PoolTarget& target) const {
    constexpr int depth = 8;  // Loads under way at once.
    for (int first = threadIdx.x; first < target.values; first += depth * blockDim.x) {
      BinPlace places[depth];
#pragma unroll
      for (int i = 0; i < depth; ++i) places[i] = tables_.places[min(first + i * blockDim.x, target.values - 1)];
#pragma unroll
      for (int i = 0; i < depth; ++i) {
        const int bin = first + i * blockDim.x;
        if (bin >= target.values || places[i].group != group_) continue;
        piece.put(bin, over_slots(places[i], target.mean), fft_size, target);
      }
    }
    __syncthreads();
  }

  /// Those that have just been transformed.
  __device__ __forceinline__ void write_frames(float* out, int frames, int fft_size, const PoolTarget& target) const {
    if (target.bank.bands != nullptr) return write_bands(out, frames, target);
    if (target.kind == ColumnKind::complex) {
      write_bins(reinterpret_cast<float2*>(out), frames, fft_size, [](Complex x, float sign) {
        return float2{x.re, sign * x.im};
      });
    } else {
      write_bins(out, frames, fft_size, [&](Complex x, float sign) {
        return frame_value(power_of(x) * (sign == 0 ? target.edge_gain : 1), target.kind);
      });
    }
    __syncthreads();
  }

 private:
  __device__ __forceinline__ int slot_values() const { return shape_.group_rows * shape_.row_pitch; }

  template <class Value, class ValueOf>
  __device__ __forceinline__ void write_bins(Value* out, int frames, int fft_size, ValueOf value_of) const {
    constexpr int depth = 4;  // Loads under way at once.
    const int bins = fft_size / 2 + 1;
    for (int first = threadIdx.x; first < bins; first += depth * blockDim.x) {
      BinValue places[depth];
#pragma unroll
      for (int i = 0; i < depth; ++i) places[i] = tables_.values[min(first + i * blockDim.x, bins - 1)];
#pragma unroll 1
      for (int slot = 0; slot < frames; ++slot) {
        Value* const own = out + slot * bins + first;
#pragma unroll
        for (int i = 0; i < depth; ++i) {
          const Value value =
              value_of(complex_of(rows_[slot * slot_values() + places[i].offset]), places[i].imaginary_sign);
          if (first + i * blockDim.x < bins && places[i].group == group_) __stcs(own + i * blockDim.x, value);
        }
      }
    }
  }

  __device__ __forceinline__ void write_bands(float* out, int frames, const PoolTarget& target) const {
    const DeviceBands& bank = target.bank;
    float2* const pieces = reinterpret_cast<float2*>(pooled_);
    for (int index = threadIdx.x; index < bank.chunk_count; index += blockDim.x) {
      const ChunkOfBands<usual_chunk_bins> chunk(bank, index, bank.chunk_count);
      ChunkOffsets offsets;
      *reinterpret_cast<uint4*>(&offsets) = __ldg(reinterpret_cast<const uint4*>(tables_.chunks + index));
      const float2* rows = rows_;
      // Unrolled by three, nvcc 13.0 leaves out this loop's remainder and writes past the last slot.
#pragma unroll 1
      for (int slot = 0; slot < frames; ++slot, rows += slot_values()) {
        float powers[usual_chunk_bins];
#pragma unroll
        for (int i = 0; i < usual_chunk_bins; ++i) powers[i] = power_of(complex_of(rows[offsets.of_bins[i]]));
        chunk.sum(powers, pieces + slot * bank.piece_count);
      }
    }
    __syncthreads();

    constexpr int depth = 3;  // Bands whose loads are under way at once.
    for (int first = threadIdx.x; first < target.values; first += depth * blockDim.x) {
      BandPieces bands[depth];
#pragma unroll
      for (int i = 0; i < depth; ++i) bands[i] = pieces_of(bank, min(first + i * blockDim.x, target.values - 1));
#pragma unroll 1
      for (int slot = 0; slot < frames; ++slot) {
        float values[depth];
        band_values(bands, pieces + slot * bank.piece_count, target.kind, values);
#pragma unroll
        for (int i = 0; i < depth; ++i) {
          if (first + i * blockDim.x < target.values)
            __stcs(out + slot * target.values + first + i * blockDim.x, values[i]);
        }
      }
    }
  }
  __device__ __forceinline__ float over_slots(BinPlace place, bool adds) const {
    float power = 0;
#pragma unroll 1
    for (unsigned slot = 0, task = place.task; slot < shape_.slots; ++slot, task += shape_.group_rows)
      power = combine(power, pooled_[(task / 32 * shape_.last_pass().radix + place.output) * 32 + task % 32], adds);
    return power;
  }

  __device__ __forceinline__ void real_pass(const FrameSource& source, const DeviceSamples& samples,
                                            std::int64_t first_frame, int frames, const float* taper) const {
    const int length = shape_.row_length;
    const int first_row = group_ * shape_.group_rows;
    const std::int64_t first_index = source.frames.start(first_frame) - source.samples.held.begin;
    for (int task = threadIdx.x; task < shape_.slots * length; task += blockDim.x) {
      const int slot = __float2int_rz(__fdividef(static_cast<float>(task) + 0.5F, static_cast<float>(length)));
      const int t = task - slot * length;
      float2* const out = rows_ + (slot * shape_.group_rows - first_row) * shape_.row_pitch + t;
      if (slot >= frames) {  // Zeros change neither a maximum nor a sum.
        for (int row = 0; row < shape_.group_rows; ++row) out[(first_row + row) * shape_.row_pitch] = {0, 0};
        continue;
      }

      const std::int64_t index = first_index + slot * source.frames.hop + t;
      const bool is_at_edge =
          index < 0 || index + source.fft_size > source.samples.held.end - source.samples.held.begin;
      float at_edge[largest_real_radix];
      if (is_at_edge) read_at_edge(samples, index, length, shape_.real_radix, at_edge);
      with_radix(RealRadices(), shape_.real_radix, [&](auto radix) {
        float x[radix];
        read_spaced(samples, index, length, is_at_edge ? at_edge : nullptr, x);
        real_task(x, reinterpret_cast<const float4*>(taper) + t, out, first_row);
      });
    }
  }

  template <int Radix>
  __device__ __forceinline__ void real_task(float (&x)[Radix], const float4* weights, float2* out,
                                            int first_row) const {
#pragma unroll
    for (int j = 0; j < Radix; j += 4) {
      const float4 loaded = __ldg(stepped(weights, j / 4, shape_.row_length));
      const float four[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
      for (int i = 0; i < 4 && j + i < Radix; ++i) x[j + i] *= four[i];
    }

    Complex spectrum[Radix / 2 + 1];
    real_dft<Radix>(x, spectrum);
    // As a mask, each row's test is one instruction or less.
    unsigned long long kept_rows = ((1ULL << shape_.group_rows) - 1) << first_row;
    int pitch = shape_.row_pitch;
    asm volatile("" : "+l"(kept_rows), "+r"(pitch));
    const auto low_rows = static_cast<unsigned>(kept_rows);
#pragma unroll
    for (int row = 0; row <= Radix / 2; ++row) {
      const bool is_kept = row < 32 ? (low_rows & 1U << row % 32) != 0 : (kept_rows >> row & 1) != 0;
      if (is_kept) out[row * pitch] = {spectrum[row].re, spectrum[row].im};
    }
  }

  /// Waits for the pass before. Each task's entries in the tables load while the thread waits, or does the task before.
  __device__ __forceinline__ void complex_pass(int index, bool pools, float* powers, bool adds) const {
    const MixedPass pass = shape_.passes[index];

    const int* const offsets = tables_.offsets + pass.first_task;
    const float4* const all_twiddles = tables_.twiddles + pass.first_task * shape_.groups + group_;
    int offset = 0;
    float4 twiddles{};
    const auto look_up = [&](unsigned task) {
      if (task >= pass.tasks) return;
      offset = __ldg(offsets + task);
      twiddles = __ldg(all_twiddles + task * shape_.groups);
    };
    look_up(threadIdx.x);
    __syncthreads();

    with_radix(ComplexRadices(), pass.radix, [&](auto radix) {
      powers += (threadIdx.x & ~31) * radix + (threadIdx.x & 31);
#pragma unroll 1
      for (int task = threadIdx.x; task < pass.tasks; task += blockDim.x, powers += blockDim.x * radix) {
        float2* const values = rows_ + offset;
        const float4 own_twiddles = twiddles;
        if constexpr (radix <= 16) look_up(task + blockDim.x);  // A larger radix has no registers to spare.
        complex_task<radix>(values, pass.stride, own_twiddles, pools, powers, adds);
        if constexpr (radix > 16) look_up(task + blockDim.x);
      }
    });
  }

  template <int Radix>
  __device__ __forceinline__ static void complex_task(float2* values, int stride, float4 twiddles, bool pools,
                                                      float* powers, bool adds) {
    asm volatile("" : "+r"(stride));  // Its multiples must not be computed ahead for all radices.
    Complex x[Radix];
#pragma unroll
    for (int n = 0; n < Radix; ++n) x[n] = complex_of(values[n * stride]);
    twist(x, {twiddles.x, twiddles.y}, {twiddles.z, twiddles.w});
    dft<Radix>(x);

    if (!pools) {
#pragma unroll
      for (int k = 0; k < Radix; ++k) values[k * stride] = {x[k].re, x[k].im};
      return;
    }
    // One form serves a sum and a maximum: a sum is never below its earlier part.
    const float kept_share = adds ? 1 : 0;
#pragma unroll
    for (int k = 0; k < Radix; ++k) {
      const float before = powers[32 * k];
      powers[32 * k] = fmaxf(before, fmaf(before, kept_share, fmaf(x[k].re, x[k].re, x[k].im * x[k].im)));
    }
  }

  const MixedShape& shape_;
  const MixedTables& tables_;
  int group_;
  float2* rows_;
  float* pooled_;
};

__global__ void __launch_bounds__(most_mixed_threads)
    pool_kernel(const HOPSCOPE_GRID_CONSTANT MixedShape shape, const HOPSCOPE_GRID_CONSTANT MixedTables tables,
                const HOPSCOPE_GRID_CONSTANT FrameSource source, const Tile tile, const Shares shares,
                const PoolTarget target) {
  extern __shared__ __align__(16) float2 shared[];
  const Block block(shape, tables, shared);
  for (PieceWalk walk(blockIdx.x / shape.groups, tile, shares); walk.has_piece(); walk.advance()) {
    block.clear();
    __syncthreads();
    std::int64_t frame = walk.frames().begin;
    const DeviceSamples samples = source.samples.of_clip(tile.columns.begin + walk.column());
    float* out = target.place_of(tile, walk.column(), frame - tile.frames(walk.column()).begin);
    for (int left = walk.frames().size(); left > 0; left -= shape.slots, frame += shape.slots) {
      block.transform(source, samples, frame, left, target);
      if (!is_one_frame(target.kind)) continue;
      block.write_frames(out, min(left, shape.slots), source.fft_size, target);
      out += shape.slots * target.values;
    }
    if (is_one_frame(target.kind)) {
      __syncthreads();  // Before the powers are cleared.
    } else {
      block.write(walk.piece(target), source.fft_size, target);
    }
  }
}

}  // namespace

int mixed_pool_teams(const MixedShape& shape) {
  return std::max(1, resident_blocks(pool_kernel, shape.threads, shape.shared_bytes()) / shape.groups);
}

void mixed_pool(const MixedShape& shape, const MixedTables& tables, const FrameSource& source, const Tile& tile,
                const Shares& shares, const PoolTarget& target, const Stream& stream) {
  pool_kernel<<<shares.count * shape.groups, shape.threads, shape.shared_bytes(), stream.get()>>>(shape, tables, source,
                                                                                                  tile, shares, target);
  check_launch();
  join_shares(tile, shares, target, stream);
}

}  // namespace hopscope::cuda
