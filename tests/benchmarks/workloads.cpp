#include "tests/benchmarks/workloads.hpp"

#include <map>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/signals.hpp"
#include "tests/support/wav.hpp"

namespace hopscope::bench {

Signal noise_signal(std::int64_t length, bool int16) {
  static std::map<std::pair<std::int64_t, bool>, Signal> made;
  Signal& signal = made[{length, int16}];
  if (!signal.recording) signal = test::signal_of(test::noise(length), 48000, int16);
  return signal;
}

const std::filesystem::path& hour_wav() {
  static const test::Scratch scratch;
  static const auto path = [] {
    const auto minute = test::pcm_bytes(test::noise(hour_samples / 60));
    auto file = scratch.write("hour.wav",
                              test::riff(test::format_chunk(48000, 1, 16) + test::chunk("data", "", 2 * hour_samples),
                                         36 + 2 * hour_samples));
    std::ofstream samples(file, std::ios::binary | std::ios::app);
    for (int i = 0; i < 60; ++i) samples << minute;
    return file;
  }();
  return path;
}

InputSpec minute_files(int hours) {
  static std::map<int, test::Scratch> made;
  if (!made.contains(hours)) {
    const std::string minute = test::wav16(test::noise(hour_samples / 60));
    for (int index = 0; index < 60 * hours; ++index)
      made[hours].write("site/" + test::timed_name("SM4", 60 * index), minute);
  }
  InputSpec spec = InputSpec::of({made[hours] / "site"});
  spec.timeline->cache = made[hours] / "cache";
  return spec;
}

PictureRequest request_for(const Signal& signal, const Analysis& analysis) {
  const FrequencyAxis axis = signal.frequencies();
  return {signal, analysis, {{0, signal.duration_s(), axis.lowest_hz, axis.highest_hz}}, columns, 1025};
}

std::shared_ptr<Backend> gpu_for(benchmark::State& state, const CudaOptions& options) {
  static std::shared_ptr<Backend> gpu;
  static CudaOptions last;
  try {
    if (!gpu || options != last) {
      gpu.reset();
      gpu = load_cuda_backend(last = options);
    }
  } catch (const BackendError& error) {
    state.SkipWithError(error.what());
  }
  return gpu;
}

void measure(benchmark::State& state, const std::function<void()>& work) {
  for ([[maybe_unused]] auto iteration : state) {
    const Stopwatch stopwatch;
    work();
    state.SetIterationTime(stopwatch.elapsed_ms() / 1000);
  }
}

void add(const std::string& name, int repetitions, const std::function<void(benchmark::State&)>& run) {
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(1)
      ->Repetitions(repetitions)
      ->ReportAggregatesOnly()
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace hopscope::bench
