// How long work goes on after it has been told to stop. The time is the longest of several stops at different moments.

#include <thread>

#include "engine/base/stopwatch.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "engine/picture/renderer.hpp"
#include "tests/benchmarks/workloads.hpp"
#include "tests/support/disk_spy.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::bench {
namespace {
using namespace std::chrono_literals;

void time_stops(benchmark::State& state, const std::function<void(const std::stop_token&)>& work) {
  double longest_ms = 0;
  for (const auto delay : {1ms, 20ms, 70ms, 150ms, 330ms, 700ms}) {
    std::jthread worker([&](const std::stop_token& stop) {
      try {
        work(stop);
        state.SkipWithError("it ended before the stop");
      } catch (const Cancelled&) {
        return;
      }
    });
    std::this_thread::sleep_for(delay);
    const Stopwatch stopwatch;
    worker.request_stop();
    worker.join();
    longest_ms = std::max(longest_ms, stopwatch.elapsed_ms());
  }
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(longest_ms / 1000);
}

/// Like a hard disk that is shared over a network.
auto slow_disk() { return test::ReadSpy::slow_disk(5ms, 20e6); }

void stop_picture(benchmark::State& state, const std::shared_ptr<Backend>& backend) {
  if (!backend) return;
  const auto request = request_for(Signal::of(open_input({hour_wav()}).recording), {});
  const test::ReadSpy slow(hour_wav(), slow_disk());
  time_stops(state, [&](const std::stop_token& stop) {
    backend->forget_samples();
    Renderer().render(backend, request, stop);
  });
}

}  // namespace

void add_stop_benchmarks() {
  add("gpu-stop/picture-on-a-slow-disk", 1, [](benchmark::State& state) { stop_picture(state, gpu_for(state)); });
  add("cpu-stop/picture-on-a-slow-disk", 1, [](benchmark::State& state) { stop_picture(state, make_cpu_backend()); });
  add("cpu-stop/walk-on-a-slow-disk", 1, [](benchmark::State& state) {
    const test::Scratch scratch;
    const auto path = scratch.write("zeros.wav", "");
    std::filesystem::resize_file(path, std::int64_t{1} << 32);
    const test::ReadSpy slow(path, slow_disk());
    time_stops(state, [&](const std::stop_token& stop) { open_input({path}, stop); });
  });
  add("cpu-stop/largest-slepian-tapers", 1, [](benchmark::State& state) {
    time_stops(state, [](const std::stop_token& stop) {
      tapers_for({.size = 1 << 20, .method = Method::multitaper, .nw = 16}, FrequencyAxis::of_real(48000), stop);
    });
  });
}

}  // namespace hopscope::bench
