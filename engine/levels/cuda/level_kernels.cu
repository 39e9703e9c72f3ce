// A block of threads takes each block of samples.

#include <bit>
#include <numeric>
#include <vector>

#include "engine/cuda/feature_kernels.hpp"
#include "engine/levels/level_kernels.hpp"

namespace hopscope::cuda {
namespace {

constexpr int summing_threads = 256;

enum class Term { sample, square };

__device__ Range samples_of_block(std::int64_t count) {
  const std::int64_t first = std::int64_t{blockIdx.x} * summed_block_samples;
  return Range{first, first + summed_block_samples}.within({0, count});
}

__global__ void block_sums_kernel(const float* samples, std::int64_t count, Term term, float* sums) {
  __shared__ float partial[summing_threads];
  const Range own = samples_of_block(count);
  float sum = 0;
  for (auto index = own.begin + threadIdx.x; index < own.end; index += summing_threads)
    sum += term == Term::square ? samples[index] * samples[index] : samples[index];
  partial[threadIdx.x] = sum;
  for (int half = summing_threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void subtract_kernel(float* samples, std::int64_t count, float amount) {
  const Range own = samples_of_block(count);
  for (auto index = own.begin + threadIdx.x; index < own.end; index += summing_threads) samples[index] -= amount;
}

/// A warp takes each cell. `highest` holds the bits of a square, which are in the same order as the squares.
__global__ void cell_squares_kernel(const float* values, std::int64_t count, CellShape shape, float* sums,
                                    int* highest) {
  const std::int64_t cell = (std::int64_t{blockIdx.x} * summing_threads + threadIdx.x) / warpSize;
  const Range own = Range{cell * shape.samples, (cell + 1) * shape.samples}.within({0, count});
  if (own.empty()) return;
  float sum = 0;
  float most = 0;
  for (auto index = own.begin + threadIdx.x % warpSize; index < own.end; index += warpSize) {
    const float* const sample = values + index * shape.values_per_sample;
    const float square = sample[0] * sample[0] + (shape.values_per_sample > 1 ? sample[1] * sample[1] : 0);
    sum += square;
    most = fmaxf(most, square);
  }
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(~0U, sum, distance);
    most = fmaxf(most, __shfl_down_sync(~0U, most, distance));
  }
  if (threadIdx.x % warpSize != 0) return;
  sums[cell] = sum;
  if (__float_as_int(most) > *highest) atomicMax(highest, __float_as_int(most));
}

__global__ void unfold_filtered_kernel(FilterJob job, const float* spectra, const float* gains, float* frames) {
  const std::int64_t bin = blockIdx.x * summing_threads + threadIdx.x;
  const std::int64_t frame = blockIdx.y;
  const float* const spectrum = spectra + frame * job.spectrum_floats();
  float* const out = frames + frame * job.fft_size;
  if (bin == 0 || 2 * bin == job.fft_size) {
    job.unfold_end_bin(spectrum, gains, bin, out);
  } else if (2 * bin < job.fft_size) {
    job.unfold_bin(spectrum, gains, bin, out);
  }
}

__global__ void take_filtered_kernel(FilterJob job, const float* transformed, float* out) {
  const int index = blockIdx.x * summing_threads + threadIdx.x;
  const std::int64_t frame = blockIdx.y;
  if (index >= job.kept.size()) return;
  out[frame * job.kept.size() + index] =
      hartley_value(transformed + frame * job.spectrum_floats(), job.fft_size, job.kept.begin + index);
}

class DeviceLevelKernels final : public LevelKernels {
 public:
  explicit DeviceLevelKernels(const DeviceQueue& queue) : queue_(queue) {}

  void take_off_mean(Buffer& samples, std::size_t count) override {
    const auto mean = static_cast<float>(mean_of(Term::sample, samples, count));
    subtract_kernel<<<blocks_for(count), summing_threads, 0, queue_.stream().get()>>>(DeviceBuffer::floats_of(samples),
                                                                                      count, mean);
    check_launch();
  }

  double mean_square(const Buffer& samples, std::size_t count) override {
    return mean_of(Term::square, samples, count);
  }

  CellSquares cell_squares(const Buffer& values, SampleRange samples, CellShape shape) override {
    constexpr int cells_per_block = summing_threads / 32;
    const std::scoped_lock lock(mutex_);
    const std::int64_t count = ceil_div(samples.size(), shape.samples);
    // The highest square follows the sums.
    float* const on_device = queue_.zeros<float>(std::bit_ceil<std::size_t>(count + 1), sums_);
    cell_squares_kernel<<<ceil_div(count, cells_per_block), summing_threads, 0, queue_.stream().get()>>>(
        DeviceBuffer::floats_of(values) + samples.begin * shape.values_per_sample, samples.size(), shape, on_device,
        reinterpret_cast<int*>(on_device + count));
    check_launch();
    CellSquares cells{std::vector<float>(count + 1)};
    queue_.fetch<float>(on_device, cells.sums);
    cells.highest = cells.sums.back();
    cells.sums.pop_back();
    return cells;
  }

  void unfold_filtered(const FilterJob& job, const Buffer& spectra, const Buffer& gains, Buffer& frames) override {
    const dim3 blocks(ceil_div(job.fft_size / 2 + 1, summing_threads), job.frames);
    unfold_filtered_kernel<<<blocks, summing_threads, 0, queue_.stream().get()>>>(
        job, DeviceBuffer::floats_of(spectra), DeviceBuffer::floats_of(gains), DeviceBuffer::floats_of(frames));
    check_launch();
  }

  void take_filtered(const FilterJob& job, const Buffer& transformed, Buffer& out, std::int64_t first) override {
    const dim3 blocks(ceil_div(job.kept.size(), summing_threads), job.frames);
    take_filtered_kernel<<<blocks, summing_threads, 0, queue_.stream().get()>>>(
        job, DeviceBuffer::floats_of(transformed), DeviceBuffer::floats_of(out) + first);
    check_launch();
  }

 private:
  static std::size_t blocks_for(std::size_t count) { return ceil_div(count, summed_block_samples); }

  double mean_of(Term term, const Buffer& samples, std::size_t count) {
    const std::scoped_lock lock(mutex_);
    std::vector<float> sums(blocks_for(count));
    float* const on_device = sums_.reserve<float>(std::bit_ceil(std::max<std::size_t>(sums.size(), 4096)));
    block_sums_kernel<<<sums.size(), summing_threads, 0, queue_.stream().get()>>>(DeviceBuffer::floats_of(samples),
                                                                                  count, term, on_device);
    check_launch();
    queue_.fetch<float>(on_device, sums);
    return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(count);
  }

  DeviceQueue queue_;
  std::mutex mutex_;  ///< Guards the sums.
  DeviceMemory sums_;
};

[[maybe_unused]] const bool has_level_kernels = register_kernels<DeviceLevelKernels>();

}  // namespace
}  // namespace hopscope::cuda
