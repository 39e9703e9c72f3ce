// The reassigned method, on the fused FFT and after cuFFT. engine/dsp/reassignment.hpp describes the cells.

#include "engine/cuda/batch_spectrum.cuh"
#include "engine/cuda/team_fft.cuh"

namespace hopscope::cuda {
namespace {

/// The row that a bin's power moves to, or -1.
__device__ __forceinline__ int landing_row(const Reassignment& plan, int signed_bin, Complex plain, Complex slope) {
  const float power = plain.re * plain.re + plain.im * plain.im;
  const float radians = __fdividef(slope.im * plain.re - slope.re * plain.im, power);
  const float moved =
      fminf(fabsf(static_cast<float>(signed_bin) - radians * plan.bins_per_radian()), plan.highest_bin());
  const float row =
      (warp(plan.scale, moved * plan.hz_per_bin) - plan.bottom) * plan.rows_per_warp + Reassignment::row_bias;
  const bool lands = power > Reassignment::least_power && row >= 0 && row < plan.rows + 2 * Reassignment::row_bias;
  return lands ? min(static_cast<int>(row), plan.rows - 1) : -1;
}

__device__ __forceinline__ void deposit(const CellTarget& target, Reassignment::Place home, int row, bool at_edge,
                                        Complex plain, Complex timed) {
  const Reassignment& plan = target.plan;
  const float power = plain.re * plain.re + plain.im * plain.im;
  const float samples = __fdividef(timed.re * plain.re + timed.im * plain.im, power);
  const int cell =
      static_cast<int>(home.cell - target.cells.begin) + __float2int_rd(samples * plan.cells_per_sample + home.within);
  if (row >= 0 && fabsf(samples) <= plan.reach_samples && cell >= 0 && cell < static_cast<int>(target.cells.size())) {
    atomicAdd(target.sums + cell * plan.rows + row, at_edge ? power * Reassignment::edge_gain : power);
  }
}

/// Not inlined: it holds every scale's formula, and a thread calls it for dozens of bins.
__device__ __noinline__ int warped_landing_row(const Reassignment& plan, int signed_bin, Complex plain, Complex slope) {
  return landing_row(plan, signed_bin, plain, slope);
}

template <int N>
__global__ void __launch_bounds__(TeamFft<N>::block_threads, 256 / TeamFft<N>::block_threads)
    fused_kernel(const FrameSource source, const Range frames, const __grid_constant__ CellTarget target) {
  using Fft = TeamFft<N>;
  extern __shared__ __align__(16) float2 shared[];
  const Fft fft(shared);
  for (std::int64_t frame = frames.begin + blockIdx.x * Fft::block_teams + Fft::team(); Fft::any(frame < frames.end);
       frame += gridDim.x * Fft::block_teams) {
    const std::int64_t start = source.frames.start(frame);
    Complex plain[Fft::results];
    Complex other[Fft::results];
    int rows[Fft::results];
    fft.run(source.samples, start, source.tapers, plain);
    fft.run(source.samples, start, source.tapers + N, other);
    if (target.plan.scale == Scale::linear) {
#pragma unroll
      for (int i = 0; i < Fft::results; ++i) rows[i] = landing_row(target.plan, Fft::signed_bin(i), plain[i], other[i]);
    } else {
#pragma unroll
      for (int i = 0; i < Fft::results; ++i)
        rows[i] = warped_landing_row(target.plan, Fft::signed_bin(i), plain[i], other[i]);
    }
    fft.run(source.samples, start, source.tapers + 2 * N, other);
    if (frame >= frames.end) continue;
    const auto home = target.plan.place_of(frame);
#pragma unroll
    for (int i = 0; i < Fft::results; ++i) {
      deposit(target, home, Fft::holds(i) ? rows[i] : -1, Fft::at_edge(i), plain[i], other[i]);
    }
  }
}

__global__ void batch_kernel(const Range frames, const float2* __restrict__ batch, const CellTarget target) {
  const int bin = blockIdx.y * blockDim.x + threadIdx.x;
  if (bin >= BinPair::count(target.plan.fft_size)) return;
  const BinPair pair(target.plan.fft_size, bin);
  float2 x[2][3];
  for (int taper = 0; taper < 3; ++taper)
    pair.read(batch, 3 * std::int64_t{blockIdx.x} + taper, x[0][taper], x[1][taper]);
  const auto home = target.plan.place_of(frames.begin + blockIdx.x);
#pragma unroll
  for (int side = 0; side < 2; ++side) {
    const int side_bin = side == 0 ? bin : pair.partner();
    if (side_bin < 0) continue;
    const Complex plain{x[side][0].x, x[side][0].y};
    const int row = landing_row(target.plan, side_bin, plain, {x[side][1].x, x[side][1].y});
    deposit(target, home, row, bin == 0, plain, {x[side][2].x, x[side][2].y});
  }
}

constexpr int cell_slices = 16;

/// Threads along x take rows. Along y they share out a column's cells, and then combine in a fixed order.
__global__ void pool_cells_kernel(const CellTarget from, const Range columns, const PoolTarget target) {
  __shared__ float slices[cell_slices * 32];
  const Reassignment& plan = from.plan;
  const int row = blockIdx.y * blockDim.x + threadIdx.x;
  const std::int64_t first = (columns.begin + blockIdx.x) * plan.cells_per_column;
  const Range cells = from.cells.within({first, first + plan.cells_per_column});
  const auto combine = [&](float a, float b) { return target.mean ? a + b : fmaxf(a, b); };
  float pooled = 0;
  for (std::int64_t cell = cells.begin + threadIdx.y; cell < cells.end && row < plan.rows; cell += blockDim.y) {
    double& sum = from.sums[(cell - from.cells.begin) * plan.rows + row];
    pooled = combine(pooled, static_cast<float>(sum) * plan.cell_weight(cell));
    sum = 0;
  }
  slices[threadIdx.y * blockDim.x + threadIdx.x] = pooled;
  __syncthreads();
  if (threadIdx.y > 0 || row >= plan.rows) return;
  for (int slice = 1; slice < blockDim.y; ++slice) pooled = combine(pooled, slices[slice * blockDim.x + threadIdx.x]);
  if (target.mean) pooled /= static_cast<float>(plan.cells_per_column);
  float& out = target.columns[std::int64_t{blockIdx.x} * plan.rows + row];
  out = cells.begin > first ? combine(out, pooled) : pooled;
}

}  // namespace

int fused_reassign_teams(int fft_size) {
  return with_fused_size(fft_size, [](auto size) {
    constexpr int n = decltype(size)::value;
    return TeamFft<n>::block_teams * resident_blocks<TeamFft<n>, fused_kernel<n>>();
  });
}

void fused_reassign(const FrameSource& source, Range frames, const CellTarget& target, const Stream& stream) {
  with_fused_size(source.fft_size, [&](auto size) {
    constexpr int n = decltype(size)::value;
    // No more teams than run at once: they loop over the frames, and set up their twiddles only once.
    const auto teams = std::min<std::int64_t>(frames.size(), fused_reassign_teams(n));
    launch_teams<TeamFft<n>, fused_kernel<n>>(teams, stream, source, frames, target);
  });
}

void reassign_batch(Range frames, const float2* batch, const CellTarget& target, const Stream& stream) {
  constexpr int block = 128;
  const dim3 grid(frames.size(), ceil_div(BinPair::count(target.plan.fft_size), block));
  batch_kernel<<<grid, block, 0, stream.get()>>>(frames, batch, target);
  check_launch();
}

void pool_cells(const CellTarget& cells, Range columns, const PoolTarget& target, const Stream& stream) {
  const int slices = cells.plan.cells_per_column >= 2 * cell_slices ? cell_slices : 2;
  const dim3 block(cell_slices * 32 / slices, slices);
  const dim3 grid(columns.size(), ceil_div(cells.plan.rows, block.x));
  pool_cells_kernel<<<grid, block, 0, stream.get()>>>(cells, columns, target);
  check_launch();
}

}  // namespace hopscope::cuda
