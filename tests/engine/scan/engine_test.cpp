#include <gmock/gmock.h>

#include "engine/api/levels.hpp"
#include "engine/audio/input.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "engine/scan/engine.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/flac.hpp"
#include "tests/support/forwarding_backend.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/wav.hpp"

namespace hopscope::test {
namespace {

/// The back end that ends up allocating this much, for each of the sizes in turn. The CPU only pretends to.
std::vector<std::string> allocators_of(Engine& engine, const std::vector<std::size_t>& sizes) {
  std::vector<std::string> names;
  for (const std::size_t floats : sizes) {
    engine.backends_for(1e9).run([&](const std::shared_ptr<Backend>& backend) {
      if (backend->is_gpu()) backend->allocate(floats, Buffer::Contents::undefined);
      names.emplace_back(backend->name());
    });
  }
  return names;
}

TEST(Engine, OnlyTheJobThatRanOutOfMemoryMovesToTheCpu) {
  int failures_left = 1;
  Engine engine(BackendChoice::automatic, [&] {
    return std::make_shared<FailingGpu>([&] {
      if (failures_left-- > 0) throw OutOfMemory("it is full");
    });
  });

  EXPECT_THAT(allocators_of(engine, {1, 1}), testing::ElementsAre("cpu", "cuda"));
  EXPECT_EQ(engine.gpu_state(), Engine::GpuState::ready);
}

TEST(Engine, PlainLevelsStartTheGpuOnlyForMuchFlac) {
  const Scratch scratch;
  const auto starts_gpu = [](const std::filesystem::path& path, double like_calls) {
    Engine engine(BackendChoice::automatic, [] { return std::make_shared<FailingGpu>([] {}); });
    const Input input = open_input({path});
    const Signal signal = Signal::of(input.recording);
    LevelsRequest request{.signal = signal, .box = {0, signal.duration_s(), 0, 24000}};
    request.use_usual_frames();
    api::write_levels(input, request, [](std::string_view) {}, {.engine = engine, .like_calls = like_calls});
    return engine.best()->is_gpu();
  };
  const auto flac = scratch.write("a.flac", flac_bytes({}, varied_pcm({}, 480'000)));
  EXPECT_FALSE(starts_gpu(flac, 1));
  EXPECT_TRUE(starts_gpu(flac, 1e6));
  EXPECT_FALSE(starts_gpu(scratch.write("a.wav", wav16(noise(480'000))), 1e6));
  EXPECT_FALSE(starts_gpu(scratch.write("tiny.flac", flac_bytes({}, varied_pcm({}, 4800))), 1e6));
}

TEST(Engine, ARealGpuWorksOnAfterRunningOutOfMemory) {
  auto gpu = gpu_or_skip();
  if (!gpu) return;
  Engine engine(BackendChoice::automatic, [&] { return gpu; });

  EXPECT_THAT(allocators_of(engine, {std::size_t{1} << 38, 1}), testing::ElementsAre("cpu", "cuda"));
  const auto request = whole(signal_of(mixture()), {}, 300, 200);
  EXPECT_LT(amplitude_error(Levels(Renderer().render(engine.best(), request)),
                            Levels(Renderer().render(engine.cpu(), request))),
            5e-6);
}

TEST(Engine, AModuleFromAnotherBuildIsRefused) {
  need_linux("a CUDA module");
  const auto build = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  EXPECT_THAT(message_of<BackendError>([&] { open_cuda_module(build / "lib/tests/hopscope_stale_module.so"); }),
              testing::HasSubstr("belongs to another build"));
  EXPECT_THAT(message_of<BackendError>([] { open_cuda_module("/no/such/module.so"); }),
              testing::HasSubstr("no CUDA module"));
}

}  // namespace
}  // namespace hopscope::test
