#include "engine/measure/sample_figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/cpu/vector_ops.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

constexpr std::int64_t most_energy_blocks = 1 << 18;
constexpr std::int64_t samples_per_read = 1 << 16;
constexpr float lowest_full_scale = 0.98F;  ///< Of any encoding: µ-law's.

float largest_magnitude(std::span<const float> pairs) {
  float power = 0;
  for (std::size_t at = 0; at < pairs.size(); at += 2)
    power = std::max(power, pairs[at] * pairs[at] + pairs[at + 1] * pairs[at + 1]);
  return std::sqrt(power);
}

}  // namespace

SampleFigures SampleFigures::of(const Signal& signal, SampleRange samples, std::int64_t block_samples,
                                const std::stop_token& stop) {
  const std::int64_t block = std::max(block_samples, ceil_div(samples.size(), most_energy_blocks));
  SampleFigures figures{.block_samples = block, .block_energy = std::vector<float>(ceil_div(samples.size(), block))};
  const SharedGaps gaps = signal.recording->gaps();
  std::mutex mutex;

  const auto add = [&](Range part, std::vector<float>& values) {
    throw_if_stopped(stop);
    const std::int64_t step = signal.values_per_sample();
    values.resize(part.size() * step);
    signal.read_values(part, values.data());
    auto index = (part.begin - samples.begin) / block;
    for (auto at = part.begin; at < part.end; ++index) {
      const std::int64_t end = std::min(part.end, samples.begin + (index + 1) * block);
      const float* const first = &values[(at - part.begin) * step];
      figures.block_energy[index] += std::transform_reduce(first, first + (end - at) * step, first, 0.0F);
      at = end;
    }

    const auto [lowest, highest] = cpu::extremes_of(values);
    const float largest_value = std::max(-lowest, highest);
    std::int64_t clipped = 0;
    for (auto at = part.begin; at < part.end && largest_value >= lowest_full_scale; ++at) {
      const float* const sample = &values[(at - part.begin) * step];
      const float magnitude = std::max(std::abs(sample[0]), std::abs(sample[step - 1]));
      if (magnitude >= lowest_full_scale && magnitude >= signal.recording->full_scale_at(at)) ++clipped;
    }
    const float largest = signal.is_complex() ? largest_magnitude(values) : largest_value;
    const double sum = cpu::sum_of(values);
    const std::scoped_lock lock(mutex);
    figures.largest = std::max(figures.largest, largest);
    figures.clipped += clipped;
    figures.sum += sum;
  };

  // No two tasks share a block.
  const std::int64_t task_samples = ceil_div(4 * samples_per_read, block) * block;
  parallel_for(ceil_div(samples.size(), task_samples), [&](std::int64_t task, int /*worker*/) {
    const Range own = samples.within({samples.begin + task * task_samples, samples.begin + (task + 1) * task_samples});
    std::vector<float> values;
    for (const SampleRange stretch : gaps->stretches(own, signal.length)) {
      const Range recorded = stretch.within(own);
      for (auto at = recorded.begin; at < recorded.end; at += samples_per_read)
        add(recorded.within({at, at + samples_per_read}), values);
    }
  });
  return figures;
}

}  // namespace hopscope
