// The reassigned method, on the fused FFT and after cuFFT. engine/dsp/reassignment.hpp describes the cells.

#include "engine/cuda/batch_spectrum.cuh"
#include "engine/cuda/team_fft.cuh"

namespace hopscope::cuda {
namespace {

/// In one instruction. Whatever is divided by is far from underflow, or its result unused.
__device__ __forceinline__ float reciprocal(float value) {
  float result = 0;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

/// The row that a bin's power moves to, or -1.
template <bool IsTwoSided = false>
__device__ __forceinline__ int landing_row(const Reassignment& plan, Scale scale, int signed_bin, Complex plain,
                                           Complex slope) {
  const float power = plain.re * plain.re + plain.im * plain.im;
  const float radians = (slope.im * plain.re - slope.re * plain.im) * reciprocal(power);
  const float place = static_cast<float>(signed_bin) - radians * plan.bins_per_radian();
  const auto size = static_cast<float>(plan.fft_size);
  const float moved = IsTwoSided ? place - size * floorf(place / size) : fminf(fabsf(place), plan.highest_bin());
  const float row = (warp(scale, moved * plan.hz_per_bin) - plan.bottom) * plan.rows_per_warp + Reassignment::row_bias;
  const bool lands = power > Reassignment::least_power && row >= 0 && row < plan.rows + 2 * Reassignment::row_bias;
  return lands ? min(static_cast<int>(row), plan.rows - 1) : -1;
}

__device__ __forceinline__ void deposit(const CellTarget& target, FrameHome home, int row, bool at_edge, Complex plain,
                                        Complex timed) {
  const Reassignment& plan = target.plan;
  const float power = plain.re * plain.re + plain.im * plain.im;
  const float samples = (timed.re * plain.re + timed.im * plain.im) * reciprocal(power);
  const int cell = home.cell + __float2int_rd(samples * plan.cells_per_sample + home.within);
  const bool is_in_piece = static_cast<unsigned>(cell) < static_cast<unsigned>(target.cells.end - target.cells.begin);
  // A predicate in place of a branch lets the work on a thread's bins overlap.
  const int lands = (row >= 0) & (fabsf(samples) <= plan.reach_samples) & is_in_piece;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; @p red.global.add.f32 [%1], %2; }" ::"r"(lands),
               "l"(target.sums + (cell * target.pitch + row)), "f"(at_edge ? power * plan.edge_gain() : power));
}

/// Three teams transform each frame, one for each taper, and leave their spectra in shared memory. Then all threads
/// share out the bins.
template <int N>
struct Trio {
  using Fft = TeamFft<N>;
  static constexpr int block_threads = 3 * Fft::block_threads;
  static constexpr int block_teams = Fft::block_teams;  ///< Frames at a time.
  static constexpr int shared_bytes = 3 * Fft::shared_bytes;
  static constexpr int team_values = Fft::shared_bytes / sizeof(float2) / block_teams;
  static constexpr int bins = N / 2 + 1;
};

template <int N>
__global__ void __launch_bounds__(Trio<N>::block_threads, 384 / Trio<N>::block_threads)
    trio_kernel(const FrameSource source, const Range frames, const HOPSCOPE_GRID_CONSTANT CellTarget target) {
  using Fft = TeamFft<N>;
  using Block = Trio<N>;
  extern __shared__ __align__(16) float2 shared[];
  const int team = threadIdx.x / Fft::threads;
  float2* const own = shared + team * Block::team_values;
  const Fft fft(own - Fft::team() * Block::team_values);
  const float* const taper = source.tapers + team / Block::block_teams * N;
  const int count = static_cast<int>(frames.size());
  const int step = gridDim.x * Block::block_teams;

  for (int first = blockIdx.x * Block::block_teams; first < count; first += step) {
    const std::int64_t frame = frames.begin + first + team % Block::block_teams;
    const std::int64_t next_index = source.frames.start(frame + step) - source.samples.held.begin;
    const int line = team / Block::block_teams * Fft::threads + Fft::thread();
    if (32 * line < N) prefetch_sample(source.samples, next_index + 32 * line);

    Complex spectrum[Fft::results];
    fft.run(source.samples, source.frames.start(frame), taper, spectrum);
#pragma unroll
    for (int i = 0; i < Fft::results; ++i) {
      if (Fft::holds(i)) own[Fft::bin(i)] = {spectrum[i].re, Fft::mirrored(i) ? -spectrum[i].im : spectrum[i].im};
    }
    __syncthreads();

    const int values = min(Block::block_teams, count - first) * Block::bins;
    const FrameHome first_home = target.homes[first];
    const auto move_bins = [&](Scale scale) {
#pragma unroll 4
      for (int value = threadIdx.x; value < values; value += Block::block_threads) {
        const int slot = Block::block_teams > 1 ? value / Block::bins : 0;
        const int bin = value - slot * Block::bins;
        const auto of_taper = [&](int index) {
          return complex_of(shared[(index * Block::block_teams + slot) * Block::team_values + bin]);
        };
        const Complex plain = of_taper(0);
        const int row = landing_row(target.plan, scale, bin, plain, of_taper(1));
        const FrameHome home = Block::block_teams > 1 ? target.homes[first + slot] : first_home;
        deposit(target, home, row, bin == 0 || bin == N / 2, plain, of_taper(2));
      }
    };
    // Known to be linear, the loop has no branch.
    target.plan.scale == Scale::linear ? move_bins(Scale::linear) : move_bins(target.plan.scale);
    __syncthreads();
  }
}

/// Not inlined: it holds every scale's formula, and a thread calls it for dozens of bins.
__device__ __noinline__ int warped_landing_row(const Reassignment& plan, int signed_bin, Complex plain, Complex slope) {
  return landing_row(plan, plan.scale, signed_bin, plain, slope);
}

template <class Fft>
__device__ __forceinline__ void find_rows(const Reassignment& plan, const Complex* plain, const Complex* slope,
                                          int* rows) {
  if (plan.scale == Scale::linear) {
#pragma unroll
    for (int i = 0; i < Fft::results; ++i)
      rows[i] = landing_row(plan, Scale::linear, Fft::signed_bin(i), plain[i], slope[i]);
  } else {
#pragma unroll
    for (int i = 0; i < Fft::results; ++i) rows[i] = warped_landing_row(plan, Fft::signed_bin(i), plain[i], slope[i]);
  }
}

/// For sizes at which three teams would not fit a block. One takes the tapers in turn.
template <int N>
__global__ void __launch_bounds__(TeamFft<N>::block_threads, 256 / TeamFft<N>::block_threads)
    solo_kernel(const FrameSource source, const Range frames, const HOPSCOPE_GRID_CONSTANT CellTarget target) {
  using Fft = TeamFft<N>;
  extern __shared__ __align__(16) float2 shared[];
  const Fft fft(shared);
  for (std::int64_t frame = frames.begin + blockIdx.x; frame < frames.end; frame += gridDim.x) {
    Complex plain[Fft::results] = {};
    int rows[Fft::results] = {};
    // One copy of the FFT serves all three tapers. Three would not fit the instruction cache.
#pragma unroll 1
    for (int taper = 0; taper < 3; ++taper) {
      Complex spectrum[Fft::results];
      fft.run(source.samples, source.frames.start(frame), source.tapers + taper * N, spectrum);
      if (taper == 0) {
#pragma unroll
        for (int i = 0; i < Fft::results; ++i) plain[i] = spectrum[i];
      } else if (taper == 1) {
        find_rows<Fft>(target.plan, plain, spectrum, rows);
      } else {
        const FrameHome home = target.homes[frame - frames.begin];
#pragma unroll
        for (int i = 0; i < Fft::results; ++i)
          deposit(target, home, Fft::holds(i) ? rows[i] : -1, Fft::at_edge(i), plain[i], spectrum[i]);
      }
    }
  }
}

/// Calls action.operator()<Block, Kernel>() for a size's kernel.
template <class Action>
auto with_reassign_kernel(int fft_size, Action action) {
  constexpr int largest_trio_size = 4096;
  return with_fused_size(fft_size, [&](auto size) {
    constexpr int n = decltype(size)::value;
    if constexpr (n <= largest_trio_size) {
      return action.template operator()<Trio<n>, trio_kernel<n>>();
    } else {
      return action.template operator()<TeamFft<n>, solo_kernel<n>>();
    }
  });
}

__global__ void batch_kernel(const float2* __restrict__ batch, const CellTarget target) {
  const int bin = blockIdx.y * blockDim.x + threadIdx.x;
  const Reassignment& plan = target.plan;
  if (bin >= BinPair::count(plan.fft_size, plan.is_two_sided)) return;
  const BinPair pair(plan.fft_size, plan.is_two_sided, bin);
  float2 x[2][3];
  for (int taper = 0; taper < 3; ++taper)
    pair.read(batch, 3 * std::int64_t{blockIdx.x} + taper, x[0][taper], x[1][taper]);
  const FrameHome home = target.homes[blockIdx.x];
#pragma unroll
  for (int side = 0; side < 2; ++side) {
    const int side_bin = side == 0 ? bin : pair.partner();
    if (side_bin < 0) continue;
    const Complex plain{x[side][0].x, x[side][0].y};
    const Complex slope = complex_of(x[side][1]);
    const int row = plan.is_two_sided ? landing_row<true>(plan, Scale::linear, side_bin, plain, slope)
                                      : landing_row(plan, plan.scale, side_bin, plain, slope);
    deposit(target, home, row, bin == 0, plain, {x[side][2].x, x[side][2].y});
  }
}

__global__ void locate_kernel(const Range frames, const CellTarget target) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < target.cells.size()) target.weights[index] = target.plan.cell_weight(target.cells.begin + index);
  if (index >= frames.size()) return;
  const Reassignment::Place place = target.plan.place_of(frames.begin + index);
  target.homes[index] = {static_cast<int>(place.cell - target.cells.begin), place.within};
}

constexpr int cell_slices = 16;

/// Threads along x take rows. Along y they share out a column's cells, and then combine in a fixed order.
__global__ void pool_cells_kernel(const CellTarget from, const Range columns, const PoolTarget target) {
  __shared__ float slices[cell_slices * 32];
  const Reassignment& plan = from.plan;
  const int row = blockIdx.y * blockDim.x + threadIdx.x;
  const std::int64_t first = (columns.begin + blockIdx.x) * plan.cells_per_column;
  const Range cells = from.cells.within({first, first + plan.cells_per_column});
  float pooled = 0;
  const int end = row < plan.rows ? static_cast<int>(cells.end - from.cells.begin) : 0;
  constexpr int depth = 6;  // Loads under way before the first store.
  for (int base = cells.begin - from.cells.begin + threadIdx.y; base < end; base += depth * blockDim.y) {
    float sums[depth];
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      const int cell = base + i * blockDim.y;
      sums[i] = cell < end ? __ldcg(from.sums + cell * from.pitch + row) * __ldg(from.weights + cell) : 0;
    }
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      const int cell = base + i * blockDim.y;
      pooled = combine(pooled, sums[i], target.mean);
      if (cell < end) from.sums[cell * from.pitch + row] = 0;
    }
  }
  slices[threadIdx.y * blockDim.x + threadIdx.x] = pooled;
  __syncthreads();
  if (threadIdx.y > 0 || row >= plan.rows) return;
  for (int slice = 1; slice < blockDim.y; ++slice)
    pooled = combine(pooled, slices[slice * blockDim.x + threadIdx.x], target.mean);
  if (target.mean) pooled /= static_cast<float>(plan.cells_per_column);
  float& out = target.columns[std::int64_t{blockIdx.x} * plan.rows + row];
  out = cells.begin > first ? combine(out, pooled, target.mean) : pooled;
}

}  // namespace

void locate_cells(FrameRange frames, const CellTarget& target, const Stream& stream) {
  constexpr int block = 128;
  const auto blocks = ceil_div(std::max(frames.size(), target.cells.size()), block);
  locate_kernel<<<static_cast<unsigned>(blocks), block, 0, stream.get()>>>(frames, target);
  check_launch();
}

int fused_reassign_teams(int fft_size) {
  return with_reassign_kernel(
      fft_size, [&]<class Block, auto Kernel>() { return Block::block_teams * resident_blocks<Block, Kernel>(); });
}

void fused_reassign(const FrameSource& source, FrameRange frames, const CellTarget& target, const Stream& stream) {
  // No more teams than run at once: they loop over the frames, and set up their twiddles only once.
  const auto teams = std::min<std::int64_t>(frames.size(), fused_reassign_teams(source.fft_size));
  with_reassign_kernel(
      source.fft_size, [&]<class Block, auto Kernel>() {
        launch_teams<Block, Kernel>(teams, stream, source, frames, target);
      });
}

void reassign_batch(FrameRange frames, const float2* batch, const CellTarget& target, const Stream& stream) {
  constexpr int block = 128;
  const dim3 grid(frames.size(), ceil_div(BinPair::count(target.plan.fft_size, target.plan.is_two_sided), block));
  batch_kernel<<<grid, block, 0, stream.get()>>>(batch, target);
  check_launch();
}

void pool_cells(const CellTarget& cells, ColumnRange columns, const PoolTarget& target, const Stream& stream) {
  const int slices = cells.plan.cells_per_column >= 2 * cell_slices ? cell_slices : 2;
  const dim3 block(cell_slices * 32 / slices, slices);
  const dim3 grid(columns.size(), ceil_div(cells.plan.rows, block.x));
  pool_cells_kernel<<<grid, block, 0, stream.get()>>>(cells, columns, target);
  check_launch();
}

}  // namespace hopscope::cuda
