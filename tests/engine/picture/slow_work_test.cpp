// Work must stop soon after it is told to. These tests count reads instead of milliseconds; the benchmarks have those.

#include <gmock/gmock.h>

#include "engine/audio/input.hpp"
#include "engine/dsp/slepian.hpp"
#include "engine/measure/measurement.hpp"
#include "engine/picture/live_renderer.hpp"
#include "engine/threads/parallel.hpp"
#include "engine/waveform/tracer.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/disk_spy.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/wav.hpp"

namespace hopscope::test {
namespace {
using namespace std::chrono_literals;
using Work = std::function<void(const std::stop_token&, const Progress&)>;

/// Stops the work in the middle of a read, and expects no thread to start more than one other.
void expect_prompt_stop(const std::filesystem::path& path, int at_read, const Work& work) {
  std::stop_source stop;
  std::atomic<int> reads = 0;
  std::atomic<int> late_reads = 0;
  const ReadSpy spy(path, [&](std::size_t) {
    if (stop.stop_requested()) ++late_reads;
    if (++reads == at_read) stop.request_stop();
  });
  EXPECT_THROW(work(stop.get_token(), {}), Cancelled) << path;
  EXPECT_LE(late_reads, core_count()) << path;
}

TEST(SlowWork, WalksOfAWholeFileStop) {
  const Scratch scratch;
  const auto repeated = [](const std::string& piece, int count) {
    std::string bytes;
    for (int index = 0; index < count; ++index) bytes += piece;
    return bytes;
  };
  const std::string mp3_frame = "\xFF\xFB\x90\xC0" + std::string(413, 'x');
  const std::string ogg_page = "OggS" + std::string(22, '\0') + "\1\xF0" + std::string(240, 'x');
  const std::string id3_tag = std::string("ID3\3\0\0\0\0\0\4", 10) + "xxxx";
  for (const auto& [name, bytes] : {std::pair{"a.mp3", repeated(mp3_frame, 30'000)},
                                    {"a.ogg", repeated(ogg_page, 10'000)},
                                    {"zeros.wav", std::string(20 << 20, '\0')},
                                    {"tags.mp3", repeated(id3_tag, 1000)},
                                    {"joined.wav", repeated(wav16(noise(100)), 1000)}}) {
    const auto path = scratch.write(name, bytes);
    expect_prompt_stop(path, 20, [&](const std::stop_token& stop, const Progress&) { open_input({path}, stop); });
  }
}

TEST(SlowWork, TheLargestSlepianTapersStop) {
  Alarm alarm;
  const PictureRequest request =
      whole(signal_of(noise(1000)), {.size = 1 << 20, .method = Method::multitaper, .nw = 16}, 10, 10);
  EXPECT_THROW(Renderer().estimate(Engine(BackendChoice::cpu).cpu(), request, alarm.after(50ms)), Cancelled);
}

class SlowDisk : public BackendTest {
 protected:
  Scratch scratch;
  /// Half an hour, of which only a click takes room on the disk.
  const std::filesystem::path path = [this] {
    constexpr std::int64_t bytes = std::int64_t{1800} * 48000 * 2;
    auto sparse = scratch.write(
        "a.wav", riff(format_chunk(48000, 1, 16) + chunk("data", pcm_bytes({0, 0.5}), bytes), bytes + 36));
    std::filesystem::resize_file(sparse, 44 + bytes);
    return sparse;
  }();
  const Signal signal = Signal::of(open_input({path}).recording);
};

TEST_P(SlowDisk, PicturesMeasurementsAndWaveformsStopAndReportProgress) {
  const std::vector<Work> works{[&](const std::stop_token& stop, const Progress& progress) {
                                  Renderer().render(backend, whole(signal, {.hop = 2048}, 500, 50), stop, progress);
                                },
                                [&](const std::stop_token& stop, const Progress& progress) {
                                  measure(*backend, signal, {.hop = 8192}, {0, 1800, 0, 100}, stop, progress);
                                },
                                [&](const std::stop_token& stop, const Progress& progress) {
                                  Tracer().trace({signal, 0, 1800, 500}, stop, progress);
                                }};
  for (const Work& work : works) {
    backend->forget_samples();
    expect_prompt_stop(path, 30, work);

    std::vector<double> fractions;
    work({}, Progress([&](double fraction) { fractions.push_back(fraction); }));
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_THAT(fractions, testing::Contains(testing::AllOf(testing::Gt(0.1), testing::Lt(0.9))));
  }
}

TEST_P(SlowDisk, WorkThatLooksQuickGetsAPreviewByTheClock) {
  Engine engine(backend->is_gpu() ? BackendChoice::cuda : BackendChoice::cpu, [&] { return backend; });
  engine.check_choice();
  PictureRequest request = whole(signal, {}, 400, 50);
  request.view.end_s = 30;
  ASSERT_LT(Renderer().estimate(engine.best(), request).total_ms(), 45);

  std::vector<Picture> previews;
  std::optional<ReadSpy> slow(std::in_place, path, ReadSpy::slow_disk(2ms, 1e6));
  const auto pictures =
      LiveRenderer(engine).render({request}, LiveRenderer::Delivery::on_host, {}, {}, [&](const auto& rough) {
        previews = rough;
        slow.reset();
      });
  ASSERT_EQ(previews.size(), 1);
  EXPECT_TRUE(previews[0].request.preview);
  EXPECT_FALSE(previews[0].backend->is_gpu()) << "The GPU would have to be sent every sample first.";
  EXPECT_EQ(pictures.at(0).backend, engine.best());
  EXPECT_EQ(Levels(pictures.at(0)).db, Levels(Renderer().render(engine.best(), request)).db);
}

INSTANTIATE_TEST_SUITE_P(All, SlowDisk, testing::Values("simd", "fused"), path_name);

}  // namespace
}  // namespace hopscope::test
