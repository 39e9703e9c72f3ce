#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

TEST(GpuMemory, ASignalPastTheBudgetStreamsToTheSamePicture) {
  const auto roomy = gpu_or_skip();
  if (!roomy) return;
  const auto cramped = gpu_or_skip({.sample_budget_bytes = 1 << 17});
  const auto single = gpu_or_skip({.upload_streams = 1});
  for (const bool int16 : {false, true}) {
    const auto signal = signal_of(noise(1'200'000), 48000, int16);
    for (const Analysis& analysis :
         {Analysis{}, Analysis{.size = 1200}, Analysis{.pool = Pool::mean}, Analysis{.size = 1200, .pool = Pool::mean},
          Analysis{.method = Method::reassigned}}) {
      for (const int width : {3, 500}) {  // With 3, one column is longer than the budget.
        const auto request = whole(signal, analysis, width, 200);
        const Levels expected(Renderer().render(roomy, request));
        const Levels streamed(Renderer().render(cramped, request));
        EXPECT_LT(amplitude_error(streamed, expected), 2e-6);
        EXPECT_TRUE(analysis.pool == Pool::mean || are_repeated(streamed.db, expected.db, analysis.method, *roomy));
        EXPECT_TRUE(are_repeated(Levels(Renderer().render(single, request)).db, expected.db, analysis.method, *roomy));
      }
    }
  }
}

TEST(GpuMemory, SamplesAreUploadedOnce) {
  const auto gpu = gpu_or_skip();
  if (!gpu) return;
  auto request = whole(signal_of(noise(900'000)), {}, 300, 100);
  EXPECT_GT(Renderer().estimate(gpu, request).upload_ms, 0);
  EXPECT_GT(Renderer().render(gpu, request).times.read_ms, 0);
  request.analysis.size = 512;
  EXPECT_EQ(Renderer().estimate(gpu, request).upload_ms, 0);
  EXPECT_EQ(Renderer().render(gpu, request).times.read_ms, 0);
  gpu->forget_samples();
  EXPECT_GT(Renderer().render(gpu, request).times.read_ms, 0);
}

}  // namespace
}  // namespace hopscope::test
