// Levels against sums over the samples themselves.

#include <gmock/gmock.h>

#include <numbers>
#include <numeric>
#include <random>

#include "engine/levels/band_levels.hpp"
#include "engine/measure/sound_figures.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/gaps.hpp"

namespace hopscope::test {
namespace {

constexpr int scene_rate_hz = 16000;

double db_of(double power) { return 10 * std::log10(power); }

/// A tone under a Hann window.
void add_strike(std::vector<float>& samples, std::int64_t first, std::int64_t length, double hz, double amplitude) {
  for (std::int64_t n = 0; n < length && first + n < std::ssize(samples); ++n) {
    const double fade = std::sin(std::numbers::pi * static_cast<double>(n) / static_cast<double>(length));
    const double phase = 2 * std::numbers::pi * hz * static_cast<double>(n) / scene_rate_hz;
    samples[first + n] += static_cast<float>(amplitude * fade * fade * std::sin(phase));
  }
}

std::vector<float> tone(std::int64_t length, double hz, double amplitude) {
  std::vector<float> samples(length);
  for (std::int64_t n = 0; n < length; ++n)
    samples[n] = static_cast<float>(amplitude *
                                    std::sin(2 * std::numbers::pi * hz * static_cast<double>(n) / scene_rate_hz + 1));
  return samples;
}

std::vector<float> sum_of(std::vector<float> a, const std::vector<float>& b) {
  std::ranges::transform(a, b, a.begin(), std::plus());
  return a;
}

/// A random recording, and how it is to be cut up.
struct Scene {
  std::vector<float> high;  ///< Strikes and a faint tone, all between 3 and 5 kHz.
  std::vector<Range> gaps;
  double every_s = 0;

  explicit Scene(unsigned seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    const auto length = static_cast<std::int64_t>(between(1, 14) * scene_rate_hz);
    const auto place = [&] { return static_cast<std::int64_t>(between(0, static_cast<double>(length))); };

    high = tone(length, 4000, 0.003);
    for (int strike = 0; strike < 12; ++strike)
      add_strike(high, place(), static_cast<std::int64_t>(between(40, 2000)), between(3500, 4500), between(0.01, 0.3));
    for (std::int64_t first = place() / 2; first < length && gaps.size() < seed % 4;) {
      gaps.push_back({first, std::min(length - 1, first + 1 + place() / 8)});
      first = gaps.back().end + 200 + place() / 4;
    }
    every_s = std::round(std::exp(between(std::log(0.02), std::log(20.0))) * 100) / 100;
  }

  /// Whether a cut goes through a strike. What is left of that has no clear frequency, so a band may miss a part of it.
  bool has_sliver(double start_s, double end_s) const {
    std::vector cuts_s{start_s, end_s};
    for (const Range gap : gaps) {
      for (const std::int64_t sample : {gap.begin, gap.end})
        cuts_s.push_back(static_cast<double>(sample) / scene_rate_hz);
    }
    constexpr double near_s = 0.0005;
    constexpr double twice_the_tone = 1e-5;
    return std::ranges::any_of(cuts_s, [&](double cut_s) {
      return mean_square(high, std::max(cut_s - near_s, start_s), std::min(cut_s + near_s, end_s)).first >
             twice_the_tone;
    });
  }

  /// Of what was recorded between these times, and how many samples that is.
  std::pair<double, std::int64_t> mean_square(const std::vector<float>& samples, double start_s, double end_s) const {
    double sum = 0;
    std::int64_t count = 0;
    for (auto n = std::llround(start_s * scene_rate_hz); n < std::llround(end_s * scene_rate_hz); ++n) {
      if (std::ranges::any_of(gaps, [&](Range gap) { return n >= gap.begin && n < gap.end; })) continue;
      sum += static_cast<double>(samples.at(n)) * samples.at(n);
      ++count;
    }
    return {sum / static_cast<double>(count), count};
  }
};

class Energy : public BackendTest {
 protected:
  std::vector<IntervalLevels> scan(const Signal& signal, double every_s, double low_hz = 0,
                                   double high_hz = scene_rate_hz, BandSet bands = BandSet::broadband) {
    LevelsRequest request{
        .signal = signal, .box = {0, signal.duration_s(), low_hz, high_hz}, .band_set = bands, .every_s = every_s};
    request.use_usual_frames();
    std::vector<IntervalLevels> all;
    scan_levels(*backend, request, [&](const IntervalLevels& levels) { all.push_back(levels); });
    return all;
  }

  /// Every recorded sample is in one of the intervals, and each has the level of the scene's high sounds.
  static void expect_levels(const std::vector<IntervalLevels>& intervals, const Scene& scene, bool is_of_a_band) {
    const std::vector<float>& wanted = scene.high;
    std::int64_t counted = 0;
    for (const IntervalLevels& levels : intervals) {
      const auto [mean_square, count] = scene.mean_square(wanted, levels.start_s, levels.end_s);
      counted += count;
      // In a few samples, a sound cannot be told from an offset, nor one frequency from another.
      if (count < (is_of_a_band ? 480 : 32)) continue;
      const double tolerance_db = is_of_a_band && scene.has_sliver(levels.start_s, levels.end_s) ? 1.2 : 0.1;
      EXPECT_NEAR(levels.mean_db.at(0), db_of(mean_square), tolerance_db) << "from " << levels.start_s << " s";
    }
    EXPECT_EQ(counted, scene.mean_square(wanted, 0, static_cast<double>(wanted.size()) / scene_rate_hz).second);
  }
};

TEST_P(Energy, AnIntervalHasTheMeanSquareOfItsSamplesWhateverTheOffset) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene(seed);
    const auto with_offset = sum_of(scene.high, std::vector<float>(scene.high.size(), 0.2F));
    expect_levels(scan(with_gaps(signal_of(with_offset, scene_rate_hz), scene.gaps), scene.every_s), scene, false);
  }
}

TEST_P(Energy, ABandHasTheMeanSquareOfItsOwnSoundBesideALoudHum) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene(seed);
    const auto both = sum_of(scene.high, tone(std::ssize(scene.high), 97, 0.1));
    const Signal signal = with_gaps(signal_of(both, scene_rate_hz), scene.gaps);
    expect_levels(scan(signal, scene.every_s, 1500, 7000), scene, true);
  }
}

TEST_P(Energy, TheBandsAddUpToTheWhole) {
  const Scene scene(7);
  const Signal signal = with_gaps(signal_of(scene.high, scene_rate_hz), scene.gaps);
  for (const IntervalLevels& levels : scan(signal, 3, 0, scene_rate_hz, BandSet::millidecade)) {
    double sum = 0;
    for (const float db : levels.mean_db) sum += std::pow(10, db / 10);
    EXPECT_NEAR(db_of(sum), db_of(scene.mean_square(scene.high, levels.start_s, levels.end_s).first), 0.02);
  }
}

TEST_P(Energy, ALoudLowToneStaysOutOfHighBands) {
  const Signal hum = signal_of(tone(std::int64_t{30} * scene_rate_hz, 53.3, 0.9), scene_rate_hz);
  for (const double every_s : {0.1, 1.0, 2.5, 30.0}) {
    for (const IntervalLevels& levels : scan(hum, every_s, 1000, 8000))
      EXPECT_LT(levels.mean_db.at(0), -100) << every_s;
  }
}

TEST_P(Energy, AMeasuredBoxHasTheLevelOfItsInterval) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Scene scene(seed);
    const auto with_offset = sum_of(scene.high, std::vector<float>(scene.high.size(), 0.1F));
    const Signal signal = with_gaps(signal_of(with_offset, scene_rate_hz), scene.gaps);
    const IntervalLevels levels = scan(signal, 0.7, 1500, 7000).front();
    const SoundFigures figures =
        measure_sound(*backend, signal, {.size = 256, .hop = 64}, {levels.start_s, levels.end_s, 1500, 7000});
    EXPECT_NEAR(figures.rms_db, levels.mean_db.at(0), 0.01) << seed;
    EXPECT_NEAR(figures.peak.hz, 4000, 600) << seed;
  }
}

TEST_P(Energy, ASweepEndsWhereItFadesAway) {
  // From 7 kHz down to 3 kHz, while it fades by 30 dB.
  std::vector<float> samples(scene_rate_hz / 2);
  for (int n = 0; n < scene_rate_hz / 4; ++n) {
    const double t = 1.0 * n / scene_rate_hz;
    const double phase = 2 * std::numbers::pi * (7000 * t - 8000 * t * t);
    samples[scene_rate_hz / 8 + n] = static_cast<float>(0.5 * std::pow(10, -6 * t) * std::sin(phase));
  }
  const SoundFigures figures =
      measure_sound(*backend, signal_of(samples, scene_rate_hz), {.size = 128, .hop = 16}, {0.1, 0.4, 2000, 8000});
  EXPECT_NEAR(figures.start_hz, 7000, 150);
  EXPECT_NEAR(figures.end_hz, 3000, 150);
}

TEST_P(Energy, ALastSweepIsFoundThoughTheWindowIsLonger) {
  // As a horseshoe bat calls: half a second at 6 kHz, and then down to 4.5 kHz in 20 ms.
  std::vector<float> samples = noise(scene_rate_hz * std::int64_t{2});
  for (float& sample : samples) sample /= 1000;
  double phase = 0;
  for (int n = 0; n < 8320; ++n) {
    phase += 2 * std::numbers::pi * (6000 - 1500.0 * std::max(0, n - 8000) / 320) / scene_rate_hz;
    samples[8000 + n] += static_cast<float>(0.3 * std::sin(phase));
  }
  const SoundFigures figures =
      measure_sound(*backend, signal_of(samples, scene_rate_hz), {.size = 2048, .hop = 512}, {0.3, 1.3, 2000, 8000});
  EXPECT_NEAR(figures.start_hz, 6000, 10);
  EXPECT_NEAR(figures.end_hz, 4500, 350) << "The shortest frames are 8 ms long.";
}

INSTANTIATE_TEST_SUITE_P(All, Energy, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
