// Open, change, cancel and close in quick succession. The thread-sanitizer preset looks for races in this.

#include "engine/audio/input.hpp"
#include "engine/listen/audition.hpp"
#include "engine/picture/live_renderer.hpp"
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
    std::optional<Picture> latest;
    Engine engine(BackendChoice::automatic, []() -> std::shared_ptr<Backend> { throw BackendError("none"); });
    engine.start_gpu([] {});
    JobQueue rendering(engine.scheduler(), Priority::interactive, JobQueue::Order::latest_wins);
    const auto request = [&, renderer = std::make_shared<LiveRenderer>(engine)](const PictureRequest& picture) {
      rendering.submit([&latest, renderer, picture](const std::stop_token& stop, const Progress& progress) {
        latest = renderer->render({picture}, LiveRenderer::Delivery::on_host, stop, progress, [](const auto&) {}).at(0);
      });
    };

    JobQueue loading(engine.scheduler(), Priority::ordinary, JobQueue::Order::latest_wins);
    for (int step = 0; step < 6; ++step) {
      const Analysis analysis{.size = 64 << random() % 6, .hop = step == 3 ? 2 : 64};
      const auto path = scratch / (random() % 2 == 0 ? "a.flac" : "a.wav");
      loading.submit([&, analysis, path](const std::stop_token& stop, const Progress&) {
        const auto show = [&](const Input& input, std::optional<double> /*progress*/) {
          request(whole(Signal::of(input.recording), analysis, 200, 50));
        };
        show(open_input({path}, stop, show), 1);
      });
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 9000));
      if (random() % 3 == 0) rendering.cancel();
    }
    loading.cancel();
    loading.wait();
    if (round % 2 == 0) continue;  // Closes with work under way.

    const auto last = whole(signal, {.size = 512}, 123, 40);
    request(last);
    rendering.wait();
    EXPECT_EQ(Levels(latest.value()).db, Levels(Renderer().render(engine.cpu(), last)).db);
  }
}

}  // namespace
}  // namespace hopscope::test
