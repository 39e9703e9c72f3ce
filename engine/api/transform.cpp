#include "engine/api/transform.hpp"

#include "engine/audio/writing/sound_writer.hpp"
#include "engine/cross/shifted.hpp"
#include "engine/inverse/resynthesis.hpp"
#include "engine/scan/work_limit.hpp"

namespace hopscope::api {
namespace {

/// Of making the complex spectra of two signals.
double pair_cpu_ms(const SignalPair& pair, const Analysis& analysis, SampleRange samples) {
  constexpr double ns_per_fft_sample = 2.5;
  const auto recorded = static_cast<double>(pair.a.recording->gaps()->recorded_in(samples));
  return recorded * Workload::of(analysis).per_sample * ns_per_fft_sample * 1e-6 / available_threads();
}

}  // namespace

void write_resynthesis(const std::vector<Signal>& channels, const Analysis& analysis, const Mask& mask,
                       SampleRange samples, const std::filesystem::path& path, const Call& call) {
  const Signal& first = channels.front();
  const Inverse inverse(analysis, mask, first.frequencies());
  inverse.dual().require_every_sample(analysis);
  // The scan would count only what was recorded, but gaps are written too.
  check_work(2 * Workload::of(analysis).per_sample * static_cast<double>(samples.size() * std::ssize(channels)));

  SoundWriter writer(path, first.rate_hz(), static_cast<int>(channels.size()), samples.size());
  // Every sample must come back to the host and be written, so starting a GPU never pays.
  resynthesise(
      inverse, channels, samples, [&](std::span<const float> more) { writer.append(more); }, call.backends(), call.stop,
      call.progress);
  writer.commit();
}

std::optional<Alignment> align(const SignalPair& pair, SampleRange samples, const Call& call) {
  return Alignment::of(pair, samples, call.backends(), call.stop, call.progress);
}

Transfer measure_transfer(const SignalPair& pair, const Analysis& analysis, SampleRange samples, const Call& call) {
  return Transfer::of(pair, analysis, samples, call.backends(pair_cpu_ms(pair, analysis, samples)), call.stop,
                      call.progress);
}

Input aligned_input(Input of_a, const Alignment& alignment, const Signal& b) {
  of_a.recording = shifted(of_a.recording, alignment.delay_samples, alignment.gain, b.length);
  of_a.summaries = nullptr;
  of_a.spec.calibration = nullptr;  // The gain has taken its place.
  return of_a;
}

}  // namespace hopscope::api
