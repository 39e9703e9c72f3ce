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
