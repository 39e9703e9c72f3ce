// A thread takes one value of a frame, or one sample.

#include "engine/cuda/feature_kernels.hpp"
#include "engine/inverse/inverse_kernels.hpp"

namespace hopscope::cuda {
namespace {

constexpr int inverse_threads = 256;

__global__ void unfold_kernel(InverseJob job, std::span<const MaskBlock> blocks, const float* spectra, float* frames) {
  const std::int64_t place = std::int64_t{blockIdx.x} * inverse_threads + threadIdx.x;
  const std::int64_t slot = place / job.fft_size;
  if (slot >= job.clips * job.frames.size()) return;
  const auto index = static_cast<int>(place % job.fft_size);
  const int bin = min(index, job.fft_size - index);
  const std::int64_t frame = job.frames.begin + slot;

  bool passes = job.passes_rest;
  for (std::size_t number = 0; number < blocks.size(); ++number) {
    const MaskBlock& block = blocks[number];
    if (frame >= block.frames.begin && frame < block.frames.end && bin >= block.bins.begin && bin < block.bins.end)
      passes = block.keeps;
  }
  frames[place] = passes ? hartley_value(spectra + slot * job.spectrum_floats(), job.fft_size, index) : 0;
}

struct Overlap {
  float sum = 0;
  float squares = 0;  ///< Of the weights.
};

__device__ Overlap overlap_at(const InverseJob& job, const float* transformed, const float* weights,
                              std::int64_t sample) {
  const std::int64_t from_first = sample - job.grid.start(job.frames.begin);
  Overlap overlap;
  for (auto slot = min(from_first / job.grid.hop, job.frames.size() - 1); slot >= 0 && from_first >= 0; --slot) {
    const std::int64_t index = from_first - slot * job.grid.hop;
    if (index >= job.grid.size) break;
    overlap.sum += weights[index] * hartley_value(transformed + slot * job.spectrum_floats(), job.fft_size, index);
    overlap.squares += weights[index] * weights[index];
  }
  return overlap;
}

/// `touched` are those of the samples that the frames reach.
__global__ void overlap_add_kernel(InverseJob job, const float* transformed, const float* weights, SampleRange touched,
                                   float* out) {
  const std::int64_t place = std::int64_t{blockIdx.x} * inverse_threads + threadIdx.x;
  if (place < touched.size()) out[place] += overlap_at(job, transformed, weights, touched.begin + place).sum;
}

__global__ void join_frames_kernel(InverseJob job, const float* transformed, const float* window, SampleRange samples,
                                   float* out) {
  const std::int64_t place = std::int64_t{blockIdx.x} * inverse_threads + threadIdx.x;
  const std::int64_t clip = place / samples.size();
  if (clip >= job.clips) return;
  const Overlap overlap = overlap_at(job, transformed + clip * job.frames.size() * job.spectrum_floats(), window,
                                     samples.begin + place % samples.size());
  out[place] = overlap.sum * job.gain_for(overlap.squares);
}

class DeviceInverseKernels final : public InverseKernels {
 public:
  explicit DeviceInverseKernels(const DeviceQueue& queue) : queue_(queue) {}

  void unfold(const InverseJob& job, std::span<const MaskBlock> blocks, Buffer& spectra, Buffer& frames) override {
    const std::scoped_lock lock(mutex_);
    const auto on_device = blocks.empty() ? blocks : queue_.send(blocks, blocks_);
    unfold_kernel<<<ceil_div(job.clips * job.frames.size() * job.fft_size, inverse_threads), inverse_threads, 0,
                    queue_.stream().get()>>>(job, on_device, DeviceBuffer::floats_of(spectra),
                                             DeviceBuffer::floats_of(frames));
    check_launch();
  }

  void overlap_add(const InverseJob& job, const Buffer& transformed, const Buffer& weights, SampleRange samples,
                   Buffer& out) override {
    const SampleRange touched = samples.within(job.grid.samples(job.frames));
    if (touched.empty()) return;
    overlap_add_kernel<<<ceil_div(touched.size(), inverse_threads), inverse_threads, 0, queue_.stream().get()>>>(
        job, DeviceBuffer::floats_of(transformed), DeviceBuffer::floats_of(weights), touched,
        DeviceBuffer::floats_of(out) + (touched.begin - samples.begin));
    check_launch();
  }

  void join_frames(const InverseJob& job, const Buffer& transformed, const Buffer& window, SampleRange samples,
                   Buffer& out) override {
    join_frames_kernel<<<ceil_div(job.clips * samples.size(), inverse_threads), inverse_threads, 0,
                         queue_.stream().get()>>>(job, DeviceBuffer::floats_of(transformed),
                                                  DeviceBuffer::floats_of(window), samples,
                                                  DeviceBuffer::floats_of(out));
    check_launch();
  }

 private:
  DeviceQueue queue_;
  std::mutex mutex_;  ///< Guards the blocks.
  DeviceMemory blocks_;
};

[[maybe_unused]] const bool has_inverse_kernels = register_kernels<DeviceInverseKernels>();

}  // namespace
}  // namespace hopscope::cuda
