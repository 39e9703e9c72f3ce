#include "engine/cpu/cpu_backend.hpp"
#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

// A team slides from frame to frame only when there are more frames than teams, which takes too long a signal for the
// DFT.
TEST(GpuSliding, LongSignalsMatchFftw) {
  const auto gpu = gpu_or_skip();
  if (!gpu) return;
  const auto cpu = make_cpu_backend(CpuKernel::fftw);
  for (const bool int16 : {false, true}) {
    const auto signal = signal_of(noise(2'500'003), 48000, int16);
    for (int size = 64; size <= 16384; size *= 2) {
      for (const int hop : {size / 4, size / (int16 ? 8 : 16)}) {
        const auto request = whole(signal, {.size = size, .hop = hop, .pool = int16 ? Pool::mean : Pool::max}, 37, 129);
        EXPECT_LT(amplitude_error(Levels(Renderer().render(gpu, request)), Levels(Renderer().render(cpu, request))),
                  5e-6)
            << "size " << size << ", hop " << hop;
      }
    }
  }
}

// Columns that are cut among blocks, frames that leave slots empty, and sizes whose rows go to several blocks.
TEST(GpuMixedRadix, LongSignalsMatchFftw) {
  const auto gpu = gpu_or_skip();
  if (!gpu) return;
  const auto cpu = make_cpu_backend(CpuKernel::fftw);
  for (const bool int16 : {false, true}) {
    const auto signal = signal_of(noise(2'500'003), 48000, int16);
    for (const int size : {24, 400, 882, 1102, 1200, 4800, 19200, 32768, 44100, 65536, 96000}) {
      for (const Method method : {Method::stft, Method::multitaper}) {
        const Analysis analysis{
            .size = size, .hop = size / 3, .method = method, .pool = int16 ? Pool::mean : Pool::max};
        const auto request = whole(signal, analysis, 37, 129);
        EXPECT_LT(amplitude_error(Levels(Renderer().render(gpu, request)), Levels(Renderer().render(cpu, request))),
                  5e-6)
            << describe(analysis, analysis.hop, 48000);
      }
    }
  }
}

// The rows are tall, since rounding may send power that lies on a border to either side.
TEST(GpuReassignment, EveryKernelMatchesFftw) {
  const auto gpu = gpu_or_skip();
  if (!gpu) return;
  const auto cpu = make_cpu_backend(CpuKernel::fftw);
  const auto signal = signal_of(noise(1'000'003));
  for (int size = 64; size <= 16384; size *= 2) {
    for (const Scale scale : {Scale::linear, Scale::mel}) {
      const Analysis analysis{.size = size, .hop = size / 4, .method = Method::reassigned, .pool = Pool::mean};
      auto request = whole(signal, analysis, 37, 16);
      request.view.scale = scale;
      EXPECT_LT(amplitude_error(Levels(Renderer().render(gpu, request)), Levels(Renderer().render(cpu, request))), 2e-3)
          << size << ' ' << name_of(scale);
    }
  }
}

}  // namespace
}  // namespace hopscope::test
