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

}  // namespace
}  // namespace hopscope::test
