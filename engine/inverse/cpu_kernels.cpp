#include "engine/inverse/inverse_kernels.hpp"

namespace hopscope {
namespace {

/// Calls take(index, hartley_value) for these indices, in two loops without branches.
template <class Take>
void for_each_hartley_value(const float* spectrum, std::int64_t fft_size, Range indices, Take take) {
  const Range rising = indices.within({0, fft_size / 2 + 1});
  for (auto index = rising.begin; index < rising.end; ++index)
    take(index, spectrum[2 * index] - spectrum[2 * index + 1]);
  for (auto index = std::max(indices.begin, fft_size / 2 + 1); index < indices.end; ++index)
    take(index, spectrum[2 * (fft_size - index)] + spectrum[2 * (fft_size - index) + 1]);
}

class HostInverseKernels final : public InverseKernels {
 public:
  void unfold(const InverseJob& job, std::span<const MaskBlock> blocks, Buffer& spectra, Buffer& frames) override {
    std::vector<char> passes(job.fft_size / 2 + 1);
    for (std::int64_t slot = 0; slot < job.frames.size(); ++slot) {
      float* const spectrum = HostBuffer::floats_of(spectra) + slot * job.spectrum_floats();
      if (!blocks.empty() || !job.passes_rest) {
        find_passing_bins(blocks, job.passes_rest, job.frames.begin + slot, passes);
        for (std::size_t at = 0; at < 2 * passes.size(); ++at) spectrum[at] = passes[at / 2] != 0 ? spectrum[at] : 0;
      }
      float* const frame = HostBuffer::floats_of(frames) + slot * job.fft_size;
      for_each_hartley_value(spectrum, job.fft_size, {0, job.fft_size},
                             [frame](std::int64_t index, float value) { frame[index] = value; });
    }
  }

  void overlap_add(const InverseJob& job, const Buffer& transformed, const Buffer& weights, SampleRange samples,
                   Buffer& out) override {
    const float* const weight = weights.host_data();
    float* const sums = HostBuffer::floats_of(out);
    for (std::int64_t slot = 0; slot < job.frames.size(); ++slot) {
      const std::int64_t offset = job.grid.start(job.frames.begin + slot) - samples.begin;
      const Range inside = Range{-offset, samples.size() - offset}.within({0, job.grid.size});
      for_each_hartley_value(transformed.host_data() + slot * job.spectrum_floats(), job.fft_size, inside,
                             [=](std::int64_t index, float value) { sums[offset + index] += weight[index] * value; });
    }
  }
};

}  // namespace

InverseKernels& InverseKernels::on_cpu() {
  static HostInverseKernels kernels;
  return kernels;
}

void find_passing_bins(std::span<const MaskBlock> blocks, bool passes_rest, std::int64_t frame,
                       std::span<char> passes) {
  std::ranges::fill(passes, passes_rest ? 1 : 0);
  for (const MaskBlock& block : blocks) {
    if (frame >= block.frames.begin && frame < block.frames.end)
      std::ranges::fill(passes.subspan(block.bins.begin, block.bins.size()), block.keeps ? 1 : 0);
  }
}

}  // namespace hopscope
