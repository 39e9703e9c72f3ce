#include "engine/levels/level_kernels.hpp"

#include <bit>

#include "engine/cpu/vector_ops.hpp"

namespace hopscope {
namespace {

template <class SumOfBlock>
double mean_by_blocks(std::span<const float> samples, SumOfBlock sum_of_block) {
  double sum = 0;
  for (std::size_t first = 0; first < samples.size(); first += summed_block_samples)
    sum += sum_of_block(samples.subspan(first, std::min<std::size_t>(summed_block_samples, samples.size() - first)));
  return sum / static_cast<double>(samples.size());
}

class HostLevelKernels final : public LevelKernels {
 public:
  void take_off_mean(Buffer& samples, std::size_t count) override {
    hopscope::take_off_mean({HostBuffer::floats_of(samples), count});
  }
  double mean_square(const Buffer& samples, std::size_t count) override {
    return hopscope::mean_square({samples.host_data(), count});
  }
  CellSquares cell_squares(const Buffer& values, SampleRange samples, CellShape shape) override {
    const float* const first = values.host_data() + samples.begin * shape.values_per_sample;
    return hopscope::cell_squares({first, first + samples.size() * shape.values_per_sample}, shape);
  }

  void unfold_filtered(const FilterJob& job, const Buffer& spectra, const Buffer& gains, Buffer& frames) override {
    for (std::int64_t frame = 0; frame < job.frames; ++frame) {
      const float* const spectrum = spectra.host_data() + frame * job.spectrum_floats();
      const float* const factors = gains.host_data();
      float* const out = HostBuffer::floats_of(frames) + frame * job.fft_size;
      const std::int64_t nyquist = job.fft_size / 2;
      for (const std::int64_t bin : {std::int64_t{0}, nyquist}) job.unfold_end_bin(spectrum, factors, bin, out);
#pragma GCC ivdep
      for (std::int64_t bin = 1; bin < nyquist; ++bin) job.unfold_bin(spectrum, factors, bin, out);
    }
  }
  void take_filtered(const FilterJob& job, const Buffer& transformed, Buffer& out, std::int64_t first) override {
    float* to = HostBuffer::floats_of(out) + first;
    for (std::int64_t frame = 0; frame < job.frames; ++frame) {
      const float* const spectrum = transformed.host_data() + frame * job.spectrum_floats();
      // The cases of hartley_value, as loops that run in SIMD. The kept samples lie around the middle.
      const std::int64_t middle = job.fft_size / 2;
      for (auto bin = job.kept.begin; bin < middle; ++bin) *to++ = spectrum[2 * bin] - spectrum[2 * bin + 1];
      *to++ = spectrum[2 * middle];
      for (auto bin = middle - 1; bin > job.fft_size - job.kept.end; --bin)
        *to++ = spectrum[2 * bin] + spectrum[2 * bin + 1];
    }
  }
};

}  // namespace

void take_off_mean(std::span<float> samples) {
  const auto mean = static_cast<float>(mean_by_blocks(samples, cpu::sum_of));
  for (float& sample : samples) sample -= mean;
}

double mean_square(std::span<const float> samples) {
  return mean_by_blocks(
      samples, [](std::span<const float> block) { return cpu::dot(block.data(), block.data(), block.size()); });
}

CellSquares cell_squares(std::span<const float> values, CellShape shape) {
  const std::size_t cell_values = std::size_t{1} * shape.samples * shape.values_per_sample;
  CellSquares cells;
  cells.sums.reserve(values.size() / cell_values + 1);
  for (std::size_t first = 0; first < values.size(); first += cell_values)
    cells.sums.push_back(cpu::dot(&values[first], &values[first], std::min(cell_values, values.size() - first)));

  if (shape.values_per_sample == 1) {
    const auto [lowest, highest] = cpu::extremes_of(values);
    cells.highest = std::max(lowest * lowest, highest * highest);
    return cells;
  }
  std::int32_t highest = 0;  // Squares are in the order of their bits, and only that maximum runs in SIMD.
  for (std::size_t i = 0; i < values.size(); i += 2)
    highest = std::max(highest, std::bit_cast<std::int32_t>(values[i] * values[i] + values[i + 1] * values[i + 1]));
  cells.highest = std::bit_cast<float>(highest);
  return cells;
}

LevelKernels& LevelKernels::on_cpu() {
  static HostLevelKernels kernels;
  return kernels;
}

}  // namespace hopscope
