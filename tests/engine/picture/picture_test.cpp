#include "engine/source/sample_store.hpp"

#include <gmock/gmock.h>
#include "engine/base/errors.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/forwarding_backend.hpp"

namespace hopscope::test {
namespace {

class Pictures : public BackendTest {};

TEST_P(Pictures, AnImpulseStaysAtItsTime) {
  std::vector<float> samples(96000);
  samples[48120] = 1;  // The middle of pixel 200.
  const auto signal = signal_of(samples);
  for (const int size : {8, 64, 255, 1200, 2048, 16384}) {
    const auto row = render(whole(signal, {.size = size}, 400, 20)).row(10);
    double moment = 0;
    double total = 0;
    for (int x = 0; x < 400; ++x) {
      total += std::pow(10, row[x] / 10);
      moment += x * std::pow(10, row[x] / 10);
    }
    EXPECT_NEAR(moment / total, 200, 0.55) << size;
  }
}

TEST_P(Pictures, EveryClickOfALongSignalShows) {
  std::vector<float> samples(6'000'000);
  std::vector<int> pixels;
  for (int click = 0; click < 100; ++click) {
    const int at = click == 99 ? 5'999'999 : click * 60'000 + click * click;
    samples[at] = 1;
    pixels.push_back(at / 10'000);
  }
  const auto row = render(whole(signal_of(samples), {.size = 256}, 600, 8)).row(4);
  // The nearest frame is at most an eighth of a Hann window away.
  const double least_db = 20 * std::log10(0.853 * 2 / 128);
  for (const int x : pixels)
    EXPECT_GT(std::max({row[std::max(0, x - 1)], row[x], row[std::min(599, x + 1)]}), least_db) << x;
  EXPECT_NEAR(row[599], 20 * std::log10(2.0 / 128), 0.01);
  EXPECT_GT(std::count(row.begin(), row.end(), floor_db), 390);
}

TEST_P(Pictures, AToneLiesAtItsFrequencyOnEveryScale) {
  // Where 3 kHz lies between the ends of each scale, from the published formulas.
  const auto mel = [](double hz) { return 2595 * std::log10(1 + hz / 700); };
  const auto bark = [](double hz) { return 26.81 * hz / (1960 + hz); };
  const auto erb = [](double hz) { return 21.4 * std::log10(1 + 0.00437 * hz); };
  const std::array fractions{3000.0 / 24000, std::log(3000.0 / 20) / std::log(24000.0 / 20), mel(3000) / mel(24000),
                             bark(3000) / bark(24000), erb(3000) / erb(24000)};
  auto request = whole(signal_of(sine(3000)), {.size = 8192}, 10, 500);
  for (std::size_t scale = 0; scale < fractions.size(); ++scale) {
    request.view.scale = static_cast<Scale>(scale);
    const auto column = render(request).column(5);
    EXPECT_NEAR(index_of_max(column) + 0.5, 500 * (1 - fractions.at(scale)), 1.01) << scale;
    EXPECT_NEAR(max_of(column), 0, 0.01);
  }
}

TEST_P(Pictures, NoRowOrColumnIsBlank) {
  for (const Scale scale : {Scale::mel, Scale::log}) {
    for (const bool centered : {true, false}) {
      auto request =
          whole(signal_of(noise(3001)), {.size = 64, .hop = centered ? 40 : 3, .centered = centered}, 333, 700);
      request.view.scale = scale;
      const auto levels = render(request);
      EXPECT_GT(*std::min_element(levels.db.begin(), levels.db.end()), -130);
    }
  }
}

TEST_P(Pictures, APanByWholePixelsKeepsTheOverlapAndComputesOnlyNewColumns) {
  const auto signal = signal_of(noise(200'000));
  for (const Method method : {Method::stft, Method::reassigned, Method::multires}) {
    for (const Pool pool : {Pool::max, Pool::mean}) {
      auto request = whole(signal, {.size = 256, .method = method, .pool = pool}, 300, 64);
      request.view.start_s = 1.1;
      request.view.end_s = 2.47;
      Renderer renderer;
      const Picture first = renderer.render(backend, request);
      const Levels before(first);
      for (const int pixels : {37, -20}) {
        auto panned = request;
        panned.view.start_s += pixels * 1.37 / 300;
        panned.view.end_s += pixels * 1.37 / 300;
        const Picture cached = renderer.render(backend, panned);
        EXPECT_LT(cached.times.frames, first.times.frames / 4);
        const Levels after(cached);
        const Levels fresh = render(panned);
        for (int x = 40; x < 260; ++x)
          ASSERT_TRUE(are_repeated(after.column(x), before.column(x + pixels), method, *backend))
              << name_of(method) << x;
        EXPECT_LT(amplitude_error(fresh, after), 2e-6) << name_of(method);
      }
    }
  }
}

TEST_P(Pictures, TheFrequencyAxisAndHeightNeedNoFft) {
  auto request = whole(signal_of(noise(50000)), {.size = 512}, 200, 100);
  Renderer renderer;
  EXPECT_GT(renderer.render(backend, request).times.frames, 0);
  request.view = {{request.view.start_s, request.view.end_s, 300, 9000}, Scale::mel};
  request.height = 333;
  const Picture again = renderer.render(backend, request);
  EXPECT_EQ(again.times.frames, 0);
  EXPECT_EQ(Levels(again).db, render(request).db);
}

TEST_P(Pictures, StripsGiveTheSamePicture) {
  const auto request = whole(signal_of(noise(90000)), {.size = 1024}, 301, 90);
  const int sharers = static_cast<int>(backend->facts().column_budget_bytes / (std::size_t{40} * 513 * 4));
  EXPECT_EQ(Levels(Renderer(sharers).render(backend, request)).db, render(request).db);
}

TEST_P(Pictures, AGrowingSignalEndsAsItsWholeWould) {
  const auto samples = noise(60000);
  for (const Method method : {Method::stft, Method::reassigned}) {
    const auto store = std::make_shared<SampleStore>(48000, 1);
    const auto finished = whole(signal_of(samples), {.size = 512, .method = method}, 250, 40);
    Renderer renderer;
    std::optional<Picture> last;
    for (std::size_t at = 0; at < samples.size(); at += 7500) {
      store->append(std::span(samples).subspan(at, 7500));
      auto request = finished;
      request.signal = Signal::of(store);
      last = renderer.render(backend, request);
    }
    EXPECT_LT(last->times.frames, 120);
    EXPECT_LT(amplitude_error(Levels(*last), render(finished)), 1e-6);
  }
}

TEST_P(Pictures, BackgroundSubtractionLeavesWhatStandsOut) {
  auto samples = samples_of(signal_of(SynthSpec{{{6000, -20}}, {}, -70, {}, 48000, 2}));
  const auto call = samples_of(signal_of(sine(15000, -50, 0.1)));
  for (std::size_t i = 0; i < call.size(); ++i) samples[48000 + i] += call[i];
  auto request = whole(signal_of(samples), {.size = 256}, 301, 129);
  const Levels plain = render(request);
  request.background = Background::subtract;
  const Levels relative = render(request);
  for (int y = 0; y < 129; ++y) {
    auto row = plain.row(y);
    std::sort(row.begin(), row.end());
    ASSERT_NEAR(relative.at(77, y), plain.at(77, y) - row[150], 1e-4);
  }
  EXPECT_EQ(index_of_max(plain.column(158)), 128 - 32);
  EXPECT_EQ(index_of_max(relative.column(158)), 128 - 80);
}

TEST_P(Pictures, AgreeWithFftwAndCountTheirLevels) {
  const auto request = whole(signal_of(mixture()), {.size = 1024}, 517, 301);
  const Picture picture = Renderer().render(backend, request);
  const Levels levels(picture);
  EXPECT_LT(amplitude_error(levels, Levels(Renderer().render(make_cpu_backend(CpuKernel::fftw), request))), 5e-6);
  LevelHistogram expected;
  for (const float db : levels.db) ++expected.counts.at(static_cast<int>(db + 200));
  EXPECT_EQ(picture.histogram.counts, expected.counts);
}

TEST_P(Pictures, ARenderThatIsStoppedHalfwayKeepsItsFinishedColumns) {
  /// The same back end, which claims to be so slow that its work is cut into the smallest slices.
  struct Sliced final : ForwardingBackend {
    using ForwardingBackend::ForwardingBackend;
    double estimate_column_ms(const ColumnJob& /*job*/) const override { return 1000; }
  };
  const auto sliced = std::make_shared<Sliced>(backend);
  const auto request = whole(signal_of(noise(400'000)), {.size = 256}, 300, 30);
  constexpr int frames_per_column = 21;  // 400,000 samples over 300 columns, at a hop of 64.
  constexpr int slice_columns = 64;

  Renderer renderer;
  std::stop_source stop;
  const Progress stop_after_two_slices([&](double fraction) {
    if (fraction > (2 * slice_columns - 0.5) / 300) stop.request_stop();
  });
  EXPECT_THROW(renderer.render(sliced, request, stop.get_token(), stop_after_two_slices), Cancelled);
  const Picture rest = renderer.render(sliced, request);
  // The stop comes as the second slice ends, and another thread may still have been at work on that one.
  EXPECT_THAT(rest.times.frames / frames_per_column, testing::AnyOf(300 - slice_columns, 300 - 2 * slice_columns));
  EXPECT_EQ(Levels(rest).db, render(request).db);
}

TEST_P(Pictures, EndlessWorkIsRefusedAtOnce) {
  EXPECT_THROW(render(whole(signal_of(sine(1000, 0, 3600)), {.size = 1 << 20, .hop = 1}, 1920, 1080)), UsageError);
}

INSTANTIATE_TEST_SUITE_P(All, Pictures, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
