#include "engine/inverse/inverse_kernels.hpp"

namespace hopscope {
namespace {

/// Calls take(index, hartley_value) for these indices, in two loops without branches.
template <class Take>
void for_each_hartley_value(const float* spectrum, std::int64_t fft_size, Range indices, Take take) {
  for (const std::int64_t edge : {std::int64_t{0}, fft_size % 2 == 0 ? fft_size / 2 : -1}) {
    if (edge >= indices.begin && edge < indices.end) take(edge, spectrum[2 * edge]);
  }
  const Range rising = indices.within({1, (fft_size + 1) / 2});
  for (auto index = rising.begin; index < rising.end; ++index)
    take(index, spectrum[2 * index] - spectrum[2 * index + 1]);
  for (auto index = std::max(indices.begin, fft_size / 2 + 1); index < indices.end; ++index)
    take(index, spectrum[2 * (fft_size - index)] + spectrum[2 * (fft_size - index) + 1]);
}

/// Calls take(slot, offset, indices) for each frame: where it starts among the samples, and its part that lies in them.
template <class Take>
void for_each_overlap(const InverseJob& job, SampleRange samples, Take take) {
  for (std::int64_t slot = 0; slot < job.frames.size(); ++slot) {
    const std::int64_t offset = job.grid.start(job.frames.begin + slot) - samples.begin;
    take(slot, offset, Range{-offset, samples.size() - offset}.within({0, job.grid.size}));
  }
}

void add_frames(const InverseJob& job, const float* transformed, const float* weights, SampleRange samples,
                float* sums) {
  for_each_overlap(job, samples, [&](std::int64_t slot, std::int64_t offset, Range inside) {
    for_each_hartley_value(transformed + slot * job.spectrum_floats(), job.fft_size, inside,
                           [=](std::int64_t index, float value) { sums[offset + index] += weights[index] * value; });
  });
}

class HostInverseKernels final : public InverseKernels {
 public:
  void unfold(const InverseJob& job, std::span<const MaskBlock> blocks, Buffer& spectra, Buffer& frames) override {
    std::vector<char> passes(job.fft_size / 2 + 1);
    for (std::int64_t slot = 0; slot < job.clips * job.frames.size(); ++slot) {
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
    add_frames(job, transformed.host_data(), weights.host_data(), samples, HostBuffer::floats_of(out));
  }

  void join_frames(const InverseJob& job, const Buffer& transformed, const Buffer& window, SampleRange samples,
                   Buffer& out) override {
    const float* const weight = window.host_data();
    std::vector<float> gains(samples.size());
    for_each_overlap(job, samples, [&](std::int64_t /*slot*/, std::int64_t offset, Range inside) {
      for (auto index = inside.begin; index < inside.end; ++index)
        gains[offset + index] += weight[index] * weight[index];
    });
    for (float& gain : gains) gain = job.gain_for(gain);

    for (std::int64_t clip = 0; clip < job.clips; ++clip) {
      float* const sums = HostBuffer::floats_of(out) + clip * samples.size();
      std::fill_n(sums, samples.size(), 0.0F);
      add_frames(job, transformed.host_data() + clip * job.frames.size() * job.spectrum_floats(), weight, samples,
                 sums);
      std::transform(gains.begin(), gains.end(), sums, sums, std::multiplies());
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
