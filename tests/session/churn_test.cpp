// Open, change, cancel and close in quick succession. The thread-sanitizer preset looks for races in this.

#include <future>

#include "engine/audio/input.hpp"
#include "engine/base/errors.hpp"
#include "engine/listen/audition.hpp"
#include "engine/session/live_renderer.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/wav.hpp"

namespace hopscope::test {
namespace {

TEST(Churn, TheLatestRequestAlwaysWins) {
  const Scratch scratch;
  const auto samples = noise(400'000);
  const auto signal = signal_of(samples);
  save_excerpt({{signal}, {0, signal.length}, {}}, scratch / "a.flac");
  scratch.write("a.wav", riff(format_chunk(48000, 1, 24) + chunk("data", pcm_bytes(samples, 24))));
  std::mt19937 random(10);
  for (int round = 0; round < 12; ++round) {
    Engine engine(BackendChoice::automatic, []() -> std::shared_ptr<Backend> { throw BackendError("none"); });
    engine.start_gpu([] {});
    const auto last = whole(signal, {.size = 512}, 123, 40);
    std::promise<Picture> finished;
    LiveRenderer renderer(engine, {[&](const LiveRenderer::Result& result) {
                                     EXPECT_EQ(result.error, "");
                                     if (result.pictures.at(0).request == last) finished.set_value(result.pictures[0]);
                                   },
                                   [](std::uint64_t, double) {}});
    std::mutex requesting;  // The window makes all its requests from one thread.
    {
      Worker loader;
      for (int step = 0; step < 6; ++step) {
        const Analysis analysis{.size = 64 << random() % 6, .hop = step == 3 ? 2 : 64};
        loader.submit([&, analysis,
                       path = scratch / (random() % 2 == 0 ? "a.flac" : "a.wav")](const std::stop_token& stop) {
          const auto show = [&](const Input& input, std::optional<double> /*progress*/) {
            const std::scoped_lock lock(requesting);
            renderer.request({whole(Signal::of(input.recording), analysis, 200, 50)}, LiveRenderer::Delivery::on_host);
          };
          try {
            show(open_input({path}, stop, show), 1);
          } catch (const Cancelled&) {
            return;
          }
        });
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 9000));
        if (random() % 3 == 0) renderer.cancel();
      }
    }
    if (round % 2 == 0) continue;  // Closes with work under way.
    renderer.request({last}, LiveRenderer::Delivery::on_host);
    EXPECT_EQ(Levels(finished.get_future().get()).db, Levels(Renderer().render(engine.cpu(), last)).db);
  }
}

}  // namespace
}  // namespace hopscope::test
