#include <fmt/core.h>

#include "engine/cpu/cpu_backend.hpp"
#include "engine/picture/layers.hpp"
#include "engine/picture/renderer.hpp"
#include "engine/sharpness/sharpness.hpp"
#include "tests/benchmarks/workloads.hpp"
#include "tests/support/pairs.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::bench {
namespace {

struct Workload {
  std::string name;
  std::int64_t samples;
  Analysis analysis;
  bool int16 = false;
};

/// Noise with clicks and tones in turn, so that the adaptive method needs its short and its long sizes.
Signal varied_song() {
  static const Signal signal = [] {
    auto samples = test::noise(song_samples);
    for (std::int64_t n = 0; n < song_samples; ++n) {
      const bool has_tone = n / 48000 % 2 == 0;
      samples[n] = 1e-3F * samples[n] + (has_tone ? static_cast<float>(0.1 * std::sin(0.4 * static_cast<double>(n)))
                                                  : (n % 6000 == 0 ? 1.0F : 0.0F));
    }
    return test::signal_of(samples);
  }();
  return signal;
}

/// From samples to 1,920 pooled columns. The untimed first run makes the samples resident and the plans.
void time_columns(benchmark::State& state, const std::shared_ptr<Backend>& backend, const Workload& workload) {
  if (!backend) return;
  const Layer layer =
      plan_layers(request_for(noise_signal(workload.samples, workload.int16), workload.analysis)).front();
  const auto out = backend->allocate(layer.columns().size() * layer.job.values, Buffer::Contents::undefined);
  const auto run = [&] { backend->analyse(layer.job, layer.columns(), *out, 0, {}); };
  state.counters = {{"samples", static_cast<double>(workload.samples)},
                    {"size", workload.analysis.size},
                    {"hop", static_cast<double>(workload.analysis.hop)}};
  if (backend->is_gpu()) run();
  measure(state, run);
}

/// From samples to a picture in dB, with no cached columns.
void time_picture(benchmark::State& state, const std::shared_ptr<Backend>& backend, const Workload& workload) {
  if (!backend) return;
  const auto request = request_for(noise_signal(workload.samples), workload.analysis);
  const auto run = [&] { Renderer().render(backend, request); };
  if (backend->is_gpu()) run();
  measure(state, run);
}

void time_iq_picture(benchmark::State& state, const std::shared_ptr<Backend>& backend, int size, bool int16) {
  if (!backend) return;
  constexpr std::int64_t samples = 200'000'000;
  static std::map<bool, Signal> made;
  if (!made.contains(int16)) made[int16] = test::iq_of(test::noise(2 * samples), 20'000'000, 0, int16);
  const Layer layer = plan_layers(request_for(made[int16], {.size = size, .hop = size / 2})).front();
  const auto out = backend->allocate(layer.columns().size() * layer.job.values, Buffer::Contents::undefined);
  const auto run = [&] { backend->analyse(layer.job, layer.columns(), *out, 0, {}); };
  if (backend->is_gpu()) run();
  measure(state, run);
}

void add_iq() {
  for (const int size : {256, 1024, 4096, 8192, 16384}) {
    add(fmt::format("gpu-iq/{}", size), 21, [=](auto& state) { time_iq_picture(state, gpu_for(state), size, false); });
    add(fmt::format("cpu-iq/{}", size), 3,
        [=](auto& state) { time_iq_picture(state, make_cpu_backend(), size, false); });
  }
  add("gpu-iq/4096-int16", 21, [](auto& state) { time_iq_picture(state, gpu_for(state), 4096, true); });
}

void add_kernels() {
  std::vector<Workload> workloads{{"sine", 200'000, {.size = 512, .hop = 16}},
                                  {"song", song_samples, {.hop = 512}},
                                  {"hour", hour_samples, {.hop = 512}},
                                  {"hour-256", hour_samples, {.size = 256, .hop = 64}},
                                  {"hour-dense", hour_samples, {.hop = 128}},
                                  {"hour-16k", hour_samples, {.size = 16384, .hop = 4096}},
                                  {"hour-odd", hour_samples, {.size = 1200, .hop = 480}},
                                  {"hour-400", hour_samples, {.size = 400, .hop = 160}},
                                  {"hour-882", hour_samples, {.size = 882, .hop = 220}},
                                  {"hour-4800", hour_samples, {.size = 4800, .hop = 1200}},
                                  {"hour-1102", hour_samples, {.size = 1102, .hop = 441}},
                                  {"hour-1103", hour_samples, {.size = 1103, .hop = 441}},
                                  {"hour-331", hour_samples, {.size = 331, .hop = 132}},
                                  {"hour-662", hour_samples, {.size = 662, .hop = 265}},
                                  {"hour-1544", hour_samples, {.size = 1544, .hop = 441}},
                                  {"hour-4099", hour_samples, {.size = 4099, .hop = 1025}},
                                  {"hour-32k", hour_samples, {.size = 32768, .hop = 8192}},
                                  {"hour-64k", hour_samples, {.size = 65536, .hop = 16384}}};
  for (const auto& workload : workloads) {
    add("gpu/" + workload.name, 21, [=](auto& state) { time_columns(state, gpu_for(state), workload); });
  }
  for (const auto& workload : workloads) {
    const std::size_t all_frames = workload.samples / workload.analysis.hop * workload.analysis.size * sizeof(float);
    const CudaOptions plain{.fused = false,
                            .cufft_batch_bytes = std::min<std::size_t>(all_frames * 11 / 10, 256 << 20),
                            .cufft_streams = 1};
    add("gpu-plain-cufft/" + workload.name, 9,
        [=](auto& state) { time_columns(state, gpu_for(state, plain), workload); });
  }
  add("gpu/hour-int16", 21, [](auto& state) {
    time_columns(state, gpu_for(state), {"", hour_samples, {.hop = 512}, true});
  });
  add("gpu/hour-mean", 9, [](auto& state) {
    time_columns(state, gpu_for(state), {"", hour_samples, {.hop = 512, .pool = Pool::mean}});
  });
  for (int size = 64; size <= 65536; size *= 2) {
    const Analysis analysis{.size = size, .hop = size / 4};
    add(fmt::format("gpu-size/{}", size), 9, [=](auto& state) {
      time_columns(state, gpu_for(state), {"", hour_samples, analysis});
    });
    for (const CpuKernel kernel : {CpuKernel::simd, CpuKernel::fftw}) {
      add(fmt::format("cpu-{}/{}", kernel == CpuKernel::simd ? "simd" : "fftw", size), 3, [=](auto& state) {
        time_columns(state, make_cpu_backend(kernel), {"", hour_samples, analysis});
      });
    }
  }
}

void add_methods() {
  for (const char* name : EnumNames<Method>::names) {
    const Analysis analysis{.method = parse_enum<Method>(name, "")};
    for (const Workload& workload :
         {Workload{"song", song_samples, analysis}, Workload{"hour", hour_samples, analysis}}) {
      const auto label = fmt::format("method/{}/{}", name, workload.name);
      add("gpu-" + label, 9, [=](auto& state) { time_picture(state, gpu_for(state), workload); });
      add("cpu-" + label, 9, [=](auto& state) { time_picture(state, make_cpu_backend(), workload); });
    }
  }
}

/// Runs on each back end, after one untimed run.
void add_for_both(const std::string& name, const std::function<void(const std::shared_ptr<Backend>&)>& work) {
  for (const bool on_gpu : {true, false}) {
    add((on_gpu ? "gpu-" : "cpu-") + name, 9, [=](auto& state) {
      const auto backend = on_gpu ? gpu_for(state) : make_cpu_backend();
      if (!backend) return;
      work(backend);
      measure(state, [&] { work(backend); });
    });
  }
}

/// One channel of a stereo recording, coloured by each hue.
void add_hues() {
  for (const std::int64_t samples : {song_samples, hour_samples}) {
    for (const char* name : EnumNames<Hue>::names) {
      add_for_both(fmt::format("hue/{}/{}", name, samples == song_samples ? "song" : "hour"), [=](const auto& backend) {
        static std::map<std::int64_t, Signal> made;
        if (!made.contains(samples)) made[samples] = test::pair_of(test::noise(samples), test::noise(samples)).a;
        auto request = request_for(made[samples], {.hop = 512});
        request.hue = parse_enum<Hue>(name, "");
        Renderer().render(backend, request);
      });
    }
  }
}

/// Smooth pictures of a song, as the window makes them, from all of it down to where every size competes.
void add_views() {
  struct View {
    const char* name;
    Viewport view;
  };
  constexpr double song_s = song_samples / 48000.0;
  for (const View& view : {View{"whole", {{0, song_s, 0, 24000}}}, View{"log", {{0, song_s, 0, 24000}, Scale::log}},
                           View{"30s", {{0, 30, 0, 8000}}}, View{"4s", {{0, 4, 2000, 4000}}}}) {
    for (const Method method : {Method::stft, Method::adaptive}) {
      add_for_both(fmt::format("view/{}/{}", view.name, name_of(method)), [=](const auto& backend) {
        auto request = request_for(varied_song(), {.method = method});
        request.view = view.view;
        request.interpolation = Interpolation::smooth;
        Renderer().render(backend, request);
      });
    }
  }
  for (const std::int64_t samples : {std::int64_t{96000}, hour_samples}) {
    add_for_both(samples == hour_samples ? "sharpness/hour" : "sharpness/2s", [=](const auto& backend) {
      const Signal signal = noise_signal(samples);
      measure_sharpness(*backend, signal, {}, {0, signal.duration_s(), 0, 24000});
    });
  }
}

/// From opening the file to its picture, and the GPU memory that takes beside the samples.
void time_loading(benchmark::State& state, const CudaOptions& options) {
  const auto gpu = gpu_for(state, options);
  if (!gpu) return;
  const auto& path = hour_wav();
  gpu->forget_samples();
  measure(state, [&] { Renderer().render(gpu, request_for(Signal::of(open_input({path}).recording), {.hop = 512})); });
}

/// All that a back end allocates for the hour at every slider stop, beside the samples. CUDA's context is not counted.
void measure_memory(benchmark::State& state) {
  const auto observer = gpu_for(state);
  if (!observer) return;
  const auto before = static_cast<double>(observer->device_bytes_in_use());
  const auto gpu = load_cuda_backend();
  gpu->prepare({});
  Renderer renderer;
  double peak = 0;
  measure(state, [&] {
    for (int size = 64; size <= 65536; size *= 2) {
      const Picture picture = renderer.render(gpu, request_for(noise_signal(hour_samples), {.size = size}));
      peak = std::max(peak, static_cast<double>(gpu->device_bytes_in_use()));
    }
  });
  state.counters["MB_beside_samples"] = (peak - before - 4.0 * hour_samples) / 1e6;
}

}  // namespace

void add_engine_benchmarks() {
  add("gpu-memory/hour", 1, measure_memory);  // First, while CUDA's memory pool is empty.
  add_kernels();
  add_iq();
  add_methods();
  add_hues();
  add_views();
  add("gpu-load/pinned-ring", 7, [](auto& state) { time_loading(state, {}); });
}

}  // namespace hopscope::bench
