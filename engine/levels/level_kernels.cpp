#include "engine/levels/level_kernels.hpp"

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

LevelKernels& LevelKernels::on_cpu() {
  static HostLevelKernels kernels;
  return kernels;
}

}  // namespace hopscope
