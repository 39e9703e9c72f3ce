#pragma once

#include <benchmark/benchmark.h>

#include "engine/audio/input.hpp"
#include "engine/backend/cuda_module.hpp"
#include "engine/picture/picture.hpp"

namespace hopscope::bench {

constexpr int columns = 1920;
constexpr std::int64_t hour_samples = std::int64_t{3600} * 48000;
constexpr std::int64_t song_samples = std::int64_t{240} * 44100;

/// Float noise in memory, made once for each length.
Signal noise_signal(std::int64_t length, bool int16 = false);
/// An hour of 16-bit mono noise, as a WAV file in the page cache.
const std::filesystem::path& hour_wav();
/// So many hours of it as one-minute files without gaps, with a cache of their own.
InputSpec minute_files(int hours);
/// The whole signal on 1,920 x 1,025 pixels.
PictureRequest request_for(const Signal& signal, const Analysis& analysis);
/// Null, and the benchmark marked as not run, without a GPU.
std::shared_ptr<Backend> gpu_for(benchmark::State& state, const CudaOptions& options = {});

/// An analysis or a picture returns only when the device has finished, so wall time is the whole cost.
void measure(benchmark::State& state, const std::function<void()>& work);

/// Registers a benchmark that reports the median of `repetitions` single runs, in milliseconds of wall time.
void add(const std::string& name, int repetitions, const std::function<void(benchmark::State&)>& run);

void add_engine_benchmarks();
void add_window_benchmarks();
void add_label_benchmarks();
void add_radio_benchmarks();
void add_search_benchmarks();
void add_stop_benchmarks();
void add_survey_benchmarks();
void add_timeline_benchmarks();

}  // namespace hopscope::bench
