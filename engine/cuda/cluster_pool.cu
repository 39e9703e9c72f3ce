// The STFT of the two largest sizes, whose frames fill the shared memory of one block, or of a cluster of two.
//
// It follows TeamFft, with 512 threads to a block. Real FFTs of 1,024 interleaved parts of the frame give 16 rows for
// each block. There a warp has a row to itself, as a square of 32 x 32 values, and transforms its columns and then its
// lines.

#include "engine/cuda/team_fft.cuh"

namespace hopscope::cuda {
namespace {

constexpr int side = 32;
constexpr int row_length = side * side;
constexpr int block_threads = 512;
constexpr int block_rows = block_threads / side;
// Both paddings keep the accesses free of bank conflicts. The second also has room for Nyquist's bin.
constexpr int line_pitch = side + 1;
constexpr int pooled_pitch = row_length + side / block_rows;
constexpr int row_pitch = side * line_pitch;
constexpr int shared_bytes = block_rows * ((row_pitch + side / 2) * sizeof(float2) + pooled_pitch * sizeof(float));

#if __CUDA_ARCH__ >= 900

/// An address in a block's shared memory, by which any block of the cluster can write there.
__device__ __forceinline__ unsigned address_in(int block, const void* own) {
  unsigned address = 0;
  asm("mapa.shared::cluster.u32 %0, %1, %2;"
      : "=r"(address)
      : "r"(static_cast<unsigned>(__cvta_generic_to_shared(own))), "r"(block));
  return address;
}
__device__ __forceinline__ void send(unsigned address, float value) {
  asm volatile("st.shared::cluster.f32 [%0], %1;" ::"r"(address), "f"(value) : "memory");
}
__device__ __forceinline__ void send(unsigned address, Complex value) {
  asm volatile("st.shared::cluster.v2.f32 [%0], {%1, %2};" ::"r"(address), "f"(value.re), "f"(value.im) : "memory");
}

/// A centred FFT of 32 values. Of its 16 twiddles it keeps the 7 whose products are the others.
class Twisted {
 public:
  __device__ explicit Twisted(float shift) {
#pragma unroll
    for (int i = 0; i < 3; ++i) low_[i] = centred_twiddle(i + 1, shift, side);
#pragma unroll
    for (int i = 0; i < 4; ++i) fours_[i] = centred_twiddle(4 * (i + 1), shift, side);
  }

  __device__ __forceinline__ void run(const Complex (&x)[side], Complex (&out)[side]) const {
    Complex twiddles[side / 2] = {low_[0], low_[1], low_[2]};
#pragma unroll
    for (int power = 4; power <= side / 2; ++power) {
      Complex four = fours_[power / 4 - 1];
      asm volatile("" : "+f"(four.re), "+f"(four.im));  // Or all 16 would be kept, in registers that are not there.
      twiddles[power - 1] = power % 4 == 0 ? four : product(four, low_[(power - 1) % 4]);
    }
    centred_fft<side>(x, twiddles, out);
  }

 private:
  Complex low_[3];
  Complex fours_[4];
};

/// All threads of the cluster must make the same calls.
template <int TeamBlocks>
class Block {
  static constexpr int fft_size = TeamBlocks * smallest_cluster_size;
  static constexpr int radix = fft_size / row_length;
  static constexpr int team_threads = TeamBlocks * block_threads;
  static constexpr int own_samples = samples_per_thread(fft_size);

 public:
  __device__ explicit Block(float2* shared)
      : rows_(shared),
        column_twiddles_(shared + block_rows * row_pitch + threadIdx.x / side * (side / 2)),
        pooled_(reinterpret_cast<float*>(shared + block_rows * (row_pitch + side / 2))),
        lines_((static_cast<float>(lane()) + static_cast<float>(row()) / radix) / side) {
    const Complex twiddle = centred_twiddle(lane() + 1, static_cast<float>(row()) / radix, side);
    if (lane() < side / 2) column_twiddles_[lane()] = {twiddle.re, twiddle.im};
  }

  __device__ __forceinline__ void clear() const {
    for (int i = threadIdx.x; i < block_rows * pooled_pitch; i += block_threads) pooled_[i] = 0;
  }

  __device__ __forceinline__ void pool(const FrameSource& source, std::int64_t frame, bool mean) const {
    send_rows(source, frame);
    prefetch_after(source, source.samples, frame, 1, thread());

    Complex x[side];
    Complex out[side];
    float2* const own = rows_ + threadIdx.x / side * row_pitch;
#pragma unroll
    for (int i = 0; i < side; ++i) x[i] = complex_of(own[i * line_pitch + lane()]);
    transform_column(x, out);
#pragma unroll
    for (int i = 0; i < side; ++i) own[i * line_pitch + lane()] = {out[i].re, out[i].im};
    __syncwarp();
#pragma unroll
    for (int i = 0; i < side; ++i) x[i] = complex_of(own[lane() * line_pitch + i]);
    lines_.run(x, out);

    if (row() == 0) unpack_row_zero(out, mean);
#pragma unroll
    for (int i = 0; i < side; ++i) add(i * side + lane(), out[i], mean);
  }

  __device__ __forceinline__ void write(const Piece& piece, const PoolTarget& target) const {
    __syncthreads();
    const int own_row = threadIdx.x % block_rows;
    const int row = block() * block_rows + own_row;
#pragma unroll 4
    for (int place = threadIdx.x / block_rows; place < row_length + (row == 0 ? 1 : 0); place += side) {
      const int unfolded = row == 0 ? place * radix / 2 : row + place * radix;
      const int bin = min(unfolded, fft_size - unfolded);
      if (bin < target.values) piece.put(bin, pooled_[own_row * pooled_pitch + place], fft_size, target);
    }
    __syncthreads();
  }

 private:
  __device__ static int block() { return blockIdx.x % TeamBlocks; }
  __device__ static int thread() { return block() * block_threads + threadIdx.x; }
  __device__ static int row() { return thread() / side; }
  __device__ static int lane() { return threadIdx.x % side; }
  __device__ static int padded(int index) { return index + index / side; }

  __device__ __forceinline__ static void read_frame(const FrameSource& source, std::int64_t frame,
                                                    float (&x)[own_samples]) {
    read_samples<team_threads>(source.samples, source.frames.start(frame) - source.samples.held.begin + thread(), x);
#pragma unroll
    for (int j = 0; j < own_samples; j += 4)
      weigh(x + j, __ldg(reinterpret_cast<const float4*>(source.tapers) + j / 4 * team_threads + thread()));
  }

  /// In a block on its own, a thread's samples make two parts of the frame, in turn.
  __device__ __forceinline__ void send_rows(const FrameSource& source, std::int64_t frame) const
      requires(TeamBlocks == 1) {
    float x[own_samples];
    read_frame(source, frame, x);
    Complex spectra[2][radix / 2];
    real_fft<radix, 2>(x, spectra[0]);
    real_fft<radix, 2>(x + 1, spectra[1]);

    __syncthreads();  // All have finished with the rows.
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int part = thread() + half * block_threads;
      float* const reals = &rows_[padded(part / 2)].x + part % 2;
      reals[0] = spectra[half][0].re;
      reals[row_pitch] = spectra[half][0].im;
#pragma unroll
      for (int k = 1; k < radix / 2; ++k)
        rows_[k * row_pitch + padded(part)] = {spectra[half][k].re, spectra[half][k].im};
    }
    __syncthreads();
  }

  __device__ __forceinline__ void send_rows(const FrameSource& source, std::int64_t frame) const
      requires(TeamBlocks > 1) {
    __cluster_barrier_arrive_relaxed();  // This thread has finished with the rows.
    float x[own_samples];
    read_frame(source, frame, x);
    Complex spectrum[radix / 2];
    real_fft<radix>(x, spectrum);

    __cluster_barrier_wait();
    const unsigned reals = address_in(0, &rows_[padded(thread() / 2)].x + thread() % 2);
    send(reals, spectrum[0].re);
    send(reals + row_pitch / 2 * sizeof(float2), spectrum[0].im);
#pragma unroll
    for (int k = 1; k < radix / 2; ++k)
      send(address_in(k / block_rows, rows_ + padded(thread())) + k % block_rows * row_pitch * 8, spectrum[k]);
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
  }

  __device__ __forceinline__ void transform_column(const Complex (&x)[side], Complex (&out)[side]) const {
    Complex twiddles[side / 2];
#pragma unroll
    for (int i = 0; i < side / 2; i += 2) {
      const float4 pair = *reinterpret_cast<const float4*>(column_twiddles_ + i);
      twiddles[i] = {pair.x, pair.y};
      twiddles[i + 1] = {pair.z, pair.w};
    }
    centred_fft<side>(x, twiddles, out);
  }

  /// Row 0 was a real signal packed in pairs.
  __device__ __forceinline__ void unpack_row_zero(Complex (&out)[side], bool mean) const {
#pragma unroll
    for (int i = 0; i < side; ++i) rows_[lane() * line_pitch + i] = {out[i].re, out[i].im};
    if (lane() == 0) {
      rows_[side] = rows_[0];  // Its own mirror image.
      add(row_length, {out[0].re - out[0].im, 0}, mean);
    }
    __syncwarp();

    const float2* const mirrors = rows_ + (lane() == 0 ? side : (side - lane()) * line_pitch + side - 1);
    const Complex twiddle = unit(static_cast<float>(lane()) / (2 * row_length));
#pragma unroll
    for (int i = 0; i < side; ++i)
      out[i] = unpacked(out[i], aligned_mirror(mirrors[-i], lane() != 0), rotated<2 * side>(twiddle, i));
  }

  __device__ __forceinline__ void add(int place, Complex value, bool mean) const {
    float& pooled = pooled_[threadIdx.x / side * pooled_pitch + place];
    pooled = combine(pooled, fmaf(value.re, value.re, value.im * value.im), mean);
  }

  float2* rows_;
  float2* column_twiddles_;  ///< The same for a whole warp.
  float* pooled_;
  Twisted lines_;
};

#endif

template <int TeamBlocks>
__global__ void __launch_bounds__(block_threads, 1)
    cluster_kernel(const FrameSource source, const Tile tile, const Shares shares, const PoolTarget target) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ __align__(16) float2 shared[];
  const Block<TeamBlocks> block(shared);
  for (PieceWalk walk(blockIdx.x / TeamBlocks, tile, shares); walk.has_piece(); walk.advance()) {
    block.clear();
    std::int64_t frame = walk.frames().begin;
    for (int left = walk.frames().size(); left > 0; --left, ++frame) block.pool(source, frame, target.mean);
    block.write(walk.piece(target), target);
  }
#endif
}

template <int TeamBlocks>
cudaLaunchConfig_t launch_config(int teams) {
  static cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension,
                                     .val = {.clusterDim = {TeamBlocks, 1, 1}}};
  return {.gridDim = dim3(teams * TeamBlocks),
          .blockDim = dim3(block_threads),
          .dynamicSmemBytes = shared_bytes,
          .attrs = &cluster,
          .numAttrs = 1};
}

template <int TeamBlocks>
int resident_teams() {
  return once_per_device([] {
    const auto kernel = cluster_kernel<TeamBlocks>;
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
    if (attributes.ptxVersion < 90 || resident_blocks(kernel, block_threads, shared_bytes) == 0) return 0;

    const cudaLaunchConfig_t config = launch_config<TeamBlocks>(1);
    int clusters = 0;
    check(cudaOccupancyMaxActiveClusters(&clusters, kernel, &config), "load a kernel");
    return clusters;
  });
}

}  // namespace

int cluster_pool_teams(int fft_size) {
  if (fft_size == smallest_cluster_size) return resident_teams<1>();
  return fft_size == 2 * smallest_cluster_size ? resident_teams<2>() : 0;
}

void cluster_pool(const FrameSource& source, const Tile& tile, const Shares& shares, const PoolTarget& target,
                  const Stream& stream) {
  const bool is_one_block = source.fft_size == smallest_cluster_size;
  cudaLaunchConfig_t config = is_one_block ? launch_config<1>(shares.count) : launch_config<2>(shares.count);
  config.stream = stream.get();
  check(cudaLaunchKernelEx(&config, is_one_block ? cluster_kernel<1> : cluster_kernel<2>, source, tile, shares, target),
        "launch a kernel");
  join_shares(tile, shares, target, stream);
}

}  // namespace hopscope::cuda
