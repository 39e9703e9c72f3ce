// The STFT of size 65536, by a cluster of blocks that write into each other's shared memory.
//
// It follows TeamFft, with 1,024 threads: each does a real FFT of 64 samples and sends the 32 rows to their blocks.
// There a warp has a row to itself, as a square of 32 x 32 values, and transforms its columns and then its lines.

#include "engine/cuda/team_fft.cuh"

namespace hopscope::cuda {
namespace {

constexpr int radix = samples_per_thread(cluster_fft_size);
constexpr int team_threads = cluster_fft_size / radix;
constexpr int side = 32;
constexpr int team_blocks = 2;
constexpr int block_threads = team_threads / team_blocks;
constexpr int block_rows = block_threads / side;
// Both paddings keep the accesses free of bank conflicts. The second also has room for Nyquist's bin.
constexpr int line_pitch = side + 1;
constexpr int pooled_pitch = team_threads + side / block_rows;
constexpr int row_pitch = side * line_pitch;
constexpr int shared_bytes = block_rows * (row_pitch * sizeof(float2) + pooled_pitch * sizeof(float));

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

/// A twisted FFT of 32 values. Of its 16 twiddles it keeps the 5 from which the others follow by fixed turns.
class Twisted {
 public:
  __device__ explicit Twisted(float shift) {
#pragma unroll
    for (int level = 0; level < levels; ++level) firsts_[level] = unit(twiddle_turns((1 << level) / 2, shift));
  }

  __device__ __forceinline__ void run(const Complex (&x)[side], Complex (&out)[side]) const {
    Complex twiddles[side / 2] = {firsts_[0], firsts_[1]};
    spread<2>(firsts_[2], twiddles);
    spread<4>(firsts_[3], twiddles);
    spread<8>(firsts_[4], twiddles);
    twisted_fft<side>(x, twiddles, out);
  }

 private:
  template <int Count>
  __device__ __forceinline__ static void spread(Complex first, Complex* twiddles) {
    asm volatile("" : "+f"(first.re), "+f"(first.im));  // Or all 16 would be kept, in registers that are not there.
#pragma unroll
    for (int k = 0; k < Count; ++k) twiddles[Count + k] = rotated<4 * Count>(first, k);
  }

  static constexpr int levels = 5;
  Complex firsts_[levels];
};

/// All threads of the cluster must make the same calls.
class Block {
 public:
  __device__ explicit Block(float2* shared)
      : rows_(shared),
        pooled_(reinterpret_cast<float*>(shared + block_rows * row_pitch)),
        columns_(static_cast<float>(row()) / radix),
        lines_((static_cast<float>(lane()) + static_cast<float>(row()) / radix) / side) {}

  __device__ __forceinline__ void clear() const {
    for (int i = threadIdx.x; i < block_rows * pooled_pitch; i += block_threads) pooled_[i] = 0;
  }

  __device__ __forceinline__ void pool(const FrameSource& source, std::int64_t frame, bool mean) const {
    send_rows(source, frame);
    prefetch_after(source, frame, 1, thread());

    Complex x[side];
    Complex out[side];
    float2* const own = rows_ + threadIdx.x / side * row_pitch;
#pragma unroll
    for (int i = 0; i < side; ++i) x[i] = complex_of(own[i * line_pitch + lane()]);
    columns_.run(x, out);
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
    for (int place = threadIdx.x / block_rows; place < team_threads + (row == 0 ? 1 : 0); place += side) {
      const int unfolded = row == 0 ? place * radix / 2 : row + place * radix;
      const int bin = min(unfolded, cluster_fft_size - unfolded);
      if (bin < target.values) piece.put(bin, pooled_[own_row * pooled_pitch + place], cluster_fft_size, target);
    }
    __syncthreads();
  }

 private:
  __device__ static int block() { return blockIdx.x % team_blocks; }
  __device__ static int thread() { return block() * block_threads + threadIdx.x; }
  __device__ static int row() { return thread() / side; }
  __device__ static int lane() { return threadIdx.x % side; }
  __device__ static int padded(int index) { return index + index / side; }

  __device__ __forceinline__ void send_rows(const FrameSource& source, std::int64_t frame) const {
    __cluster_barrier_arrive_relaxed();  // This thread has finished with the rows.
    float x[radix];
    read_samples<team_threads>(source.samples, source.frames.start(frame) - source.samples.held.begin + thread(), x);
#pragma unroll
    for (int j = 0; j < radix; j += 4)
      weigh(x + j, __ldg(reinterpret_cast<const float4*>(source.tapers) + j / 4 * team_threads + thread()));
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

  /// Row 0 was a real signal packed in pairs.
  __device__ __forceinline__ void unpack_row_zero(Complex (&out)[side], bool mean) const {
#pragma unroll
    for (int i = 0; i < side; ++i) rows_[lane() * line_pitch + i] = {out[i].re, out[i].im};
    if (lane() == 0) {
      rows_[side] = rows_[0];  // Its own mirror image.
      add(team_threads, {out[0].re - out[0].im, 0}, mean);
    }
    __syncwarp();

    const float2* const mirrors = rows_ + (lane() == 0 ? side : (side - lane()) * line_pitch + side - 1);
    const Complex twiddle = unit(static_cast<float>(lane()) / (2 * team_threads));
#pragma unroll
    for (int i = 0; i < side; ++i) out[i] = unpacked(out[i], complex_of(mirrors[-i]), rotated<2 * side>(twiddle, i));
  }

  __device__ __forceinline__ void add(int place, Complex value, bool mean) const {
    float& pooled = pooled_[threadIdx.x / side * pooled_pitch + place];
    pooled = combine(pooled, fmaf(value.re, value.re, value.im * value.im), mean);
  }

  float2* rows_;
  float* pooled_;
  Twisted columns_;
  Twisted lines_;
};

#endif

__global__ void __launch_bounds__(block_threads, 512 / block_threads)
    cluster_kernel(const FrameSource source, const Tile tile, const Shares shares, const PoolTarget target) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ __align__(16) float2 shared[];
  const Block block(shared);
  for (PieceWalk walk(blockIdx.x / team_blocks, tile, shares); walk.has_piece(); walk.advance()) {
    block.clear();
    std::int64_t frame = walk.frames().begin;
    for (int left = walk.frames().size(); left > 0; --left, ++frame) block.pool(source, frame, target.mean);
    block.write(walk.piece(target), target);
  }
#endif
}

cudaLaunchConfig_t launch_config(int teams) {
  static cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension,
                                     .val = {.clusterDim = {team_blocks, 1, 1}}};
  return {.gridDim = dim3(teams * team_blocks),
          .blockDim = dim3(block_threads),
          .dynamicSmemBytes = shared_bytes,
          .attrs = &cluster,
          .numAttrs = 1};
}

}  // namespace

int cluster_pool_teams() {
  static const int teams = [] {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, cluster_kernel), "load a kernel");
    if (attributes.ptxVersion < 90 || resident_blocks(cluster_kernel, block_threads, shared_bytes) == 0) return 0;

    const cudaLaunchConfig_t config = launch_config(1);
    int clusters = 0;
    check(cudaOccupancyMaxActiveClusters(&clusters, cluster_kernel, &config), "load a kernel");
    return clusters;
  }();
  return teams;
}

void cluster_pool(const FrameSource& source, const Tile& tile, const Shares& shares, const PoolTarget& target,
                  const Stream& stream) {
  cudaLaunchConfig_t config = launch_config(shares.count);
  config.stream = stream.get();
  check(cudaLaunchKernelEx(&config, cluster_kernel, source, tile, shares, target), "launch a kernel");
  join_shares(tile, shares, target, stream);
}

}  // namespace hopscope::cuda
