#include "engine/api/arrays.hpp"

namespace hopscope::api {

void transform_array(const ArrayStft& stft, const SampleArray& array, float* out, std::atomic<double>& saved_ms,
                     const Call& call) {
  const double own_ms = stft.cpu_ms(array, *call.engine.cpu()) - stft.gpu_ms(array);
  stft.run(array, out, own_ms > 0 ? call.backends(saved_ms += own_ms) : call.engine.backends_for_tiny_jobs(),
           call.stop);
}

void read_signals(const std::vector<Signal>& signals, SampleRange samples, float* out, const Call& call) {
  constexpr std::int64_t block_samples = 1 << 17;  // The later channels then find a block decoded.
  parallel_for(ceil_div(samples.size(), block_samples), [&](std::int64_t index, int /*worker*/) {
    throw_if_stopped(call.stop);
    const std::int64_t skipped = index * block_samples;
    const SampleRange block = samples.within({samples.begin + skipped, samples.begin + skipped + block_samples});
    for (std::int64_t row = 0; row < std::ssize(signals); ++row)
      signals[row].read_values(block, out + (row * samples.size() + skipped) * signals[row].values_per_sample());
  });
}

}  // namespace hopscope::api
