#include "engine/cross/alignment.hpp"
#include "engine/cross/hue_kernels.hpp"
#include "engine/cross/shifted.hpp"
#include "engine/picture/hues.hpp"
#include "engine/scan/scan.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/gaps.hpp"
#include "tests/support/pairs.hpp"

namespace hopscope::test {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

std::vector<float> white(std::size_t length, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal(0, 0.1F);
  std::vector<float> sound(length);
  for (float& sample : sound) sample = normal(random);
  return sound;
}

std::vector<float> cosine(double hz, double amplitude, double degrees, std::size_t length = 48000) {
  std::vector<float> sound(length);
  for (std::size_t n = 0; n < length; ++n)
    sound[n] = static_cast<float>(amplitude * std::cos(two_pi * (hz * static_cast<double>(n) / 48000 + degrees / 360)));
  return sound;
}

std::vector<float> plus(std::vector<float> a, const std::vector<float>& b) {
  std::ranges::transform(a, b, a.begin(), std::plus());
  return a;
}

class TwoSignals : public BackendTest {
 protected:
  std::optional<Alignment> align(const SignalPair& pair) {
    return Alignment::of(pair, {0, pair.a.length}, backend, {});
  }

  Picture picture(const Signal& signal, Hue hue, int width, const Analysis& analysis = {.size = 1024}) {
    PictureRequest request = whole(signal, analysis, width, 300);
    request.hue = hue;
    return Renderer().render(backend, request);
  }
};

TEST_P(TwoSignals, AnyDelayIsFoundToATwentiethOfASampleWithItsGainAndPolarity) {
  std::mt19937 random(7);
  for (unsigned round = 0; round < 5; ++round) {
    const double delay = std::uniform_real_distribution(-20'000.0, 20'000.0)(random);
    const double gain = std::uniform_real_distribution(0.1, 3.0)(random) * (round % 2 == 0 ? 1 : -1);
    const auto found = align(pair_of(chirps(120'000, 0, 1, round), chirps(120'000, delay, gain, round))).value();
    EXPECT_NEAR(found.delay_samples, delay, 0.01);
    EXPECT_NEAR(found.gain / gain, 1, 1e-3);
    EXPECT_LT(found.residual_db, -30) << "A lacks the halves of the chirps at its ends.";
  }
}

TEST_P(TwoSignals, WhatIsLeftIsTheNoiseAndNotTheOffsets) {
  const std::vector<float> a = white(100'000, 1);
  std::vector<float> b = white(100'000, 2);
  for (std::size_t n = 0; n < b.size(); ++n) b[n] = 0.1F * b[n] + (n >= 77 ? a[n - 77] : 0) + 0.3F;
  const auto found = align(pair_of(a, b)).value();
  EXPECT_NEAR(found.delay_samples, 77, 0.01);
  EXPECT_NEAR(found.residual_db, 10 * std::log10(0.01 / 1.01), 0.1);

  const std::vector<float> offset(a.size(), 0.4F);
  EXPECT_FALSE(align(pair_of(plus(a, offset), plus(white(100'000, 3), offset))));
  EXPECT_FALSE(align(pair_of(chirps(120'000, 0, 1, 1), chirps(120'000, 0, 1, 2))));
  EXPECT_THROW(align(pair_of(a, std::vector<float>(a.size()))), UsageError);
}

TEST_P(TwoSignals, OneShortSoundInALongQuietRecordingIsEnoughWhereverItLies) {
  constexpr std::size_t length = 1'500'000;
  const std::vector<float> burst = white(480, 3);
  for (const std::size_t place : {0U, 16'200U, 262'000U, 700'001U, 1'499'400U}) {
    std::vector<float> a = white(length, 1);
    std::vector<float> b = white(length, 2);
    for (std::size_t n = 0; n < length; ++n) {
      a[n] = 1e-3F * a[n] + (n > length / 2 ? 0.3F : 0.31F);
      b[n] *= 1e-3F;
    }
    for (std::size_t n = 0; n < burst.size(); ++n) {
      a[place + n] += 5 * burst[n];
      b[place + n + 37] += 2.5F * burst[n];
    }
    EXPECT_NEAR(align(pair_of(a, b)).value_or(Alignment()).delay_samples, 37, 0.05) << place;
  }
}

/// Against sums of the complex spectra, which are tested against the DFT.
TEST_P(TwoSignals, ColumnsOfSumsAreThoseOfTheirFramesForEveryKindOfSize) {
  const Signal a = signal_of(white(150'000, 1), 48000, true);
  const Signal b = signal_of(white(150'000, 2));
  const auto floats_of = [&](const ColumnJob& job, std::int64_t columns) {
    std::vector<float> all(columns * job.values);
    scan_whole(backend, a,
               [&](const FrameReader& reader) {
                 return reader.columns(job, {0, columns});
               },
               {})
        ->read(0, all);
    return all;
  };
  for (const int size : {64, 128, 256, 400, 512, 1021, 1024, 2048, 4096, 8192, 16384}) {
    for (const auto& partner : {std::optional<Partner>(), {Partner{b}}, {Partner{a, 1}}}) {
      SCOPED_TRACE(std::to_string(size) + (partner ? partner->later_samples > 0 ? " later" : " other" : " loudest"));
      ColumnJob job = frame_job(a, {.size = size}, size / 3);
      const std::vector<float> of_a = floats_of(job.as_complex(), job.frames.count);
      ColumnJob second = job.as_complex();
      second.signal = partner ? partner->signal : a;
      second.frames.first_sample += partner ? partner->later_samples : 0;
      const std::vector<float> of_b = floats_of(second, job.frames.count);

      job.grid = {.origin = -2, .step = 6.5, .frames_per_column = 7, .frame_count = job.frames.count};
      const std::int64_t columns = job.frames.count / 6 + 2;
      const int bins = size / 2 + (partner ? 1 : -3);
      const std::vector<float> sums = floats_of(job.crossed_with(partner, bins), columns);
      const auto value = [&](const std::vector<float>& parts, std::int64_t frame, int bin) {
        return std::complex(parts[frame * second.values + 2L * bin], parts[frame * second.values + 2L * bin + 1]);
      };
      double worst = 0;
      for (std::int64_t place = 0; place < columns * bins; ++place) {
        const auto bin = static_cast<int>(place % bins);
        const FrameRange frames = job.grid.frames(place / bins);
        CrossSums expected;
        for (auto frame = frames.begin; frame < frames.end; ++frame) {
          const std::complex<float> own = value(of_a, frame, bin);
          const std::complex<float> other = partner ? value(of_b, frame, bin) : 0;
          const std::complex<float> kept = partner ? std::conj(own) * other : own;
          expected = expected.pooled_with({std::norm(own), std::norm(other), kept.real(), kept.imag()}, !partner);
        }
        const CrossSums actual = CrossSums::at(&sums[place / bins * CrossSums::floats * bins], bins, bin);
        const double power = expected.power_a + expected.power_b + 1e-3 / size;
        const double size_of_kept = partner ? power : std::sqrt(power);
        worst = std::max({worst, std::abs(actual.power_a - expected.power_a) / power,
                          std::abs(actual.power_b - expected.power_b) / power,
                          std::hypot(actual.re - expected.re, actual.im - expected.im) / size_of_kept});
      }
      EXPECT_LT(worst, 1e-4);
    }
  }
}

TEST_P(TwoSignals, AHueComparesTwoFilesWhereBothWereRecorded) {
  PictureRequest request = whole(signal_of(cosine(3000, 0.4, 50)), {.size = 1024}, 20, 300);
  request.against = with_gaps(signal_of(cosine(3000, 0.1, 0, 36'000), 48000, true), {{9000, 15'000}});
  request.hue = Hue::balance;
  const Picture balance = Renderer().render(backend, request);
  for (const double seconds : {0.16, 0.33, 0.5}) EXPECT_NEAR(hue_at(balance, seconds, 3000).value(), 12.04, 0.01);
  for (const double seconds : {0.25, 0.9}) EXPECT_FALSE(hue_at(balance, seconds, 3000));
  request.hue = Hue::phase_difference;
  EXPECT_NEAR(hue_at(Renderer().render(backend, request), 0.5, 3000).value(), 50, 0.1);

  request.against = signal_of(cosine(3000, 0.1, 0), 44100);
  EXPECT_THROW(Renderer().render(backend, request), UsageError);
}

TEST_P(TwoSignals, ASoundAtTheVeryStartGivesThePartOfASampleToo) {
  const auto click = [](double middle, unsigned seed) {
    std::vector<float> sound = white(100'000, seed);
    for (std::size_t n = 0; n < sound.size(); ++n) {
      const double from_middle = static_cast<double>(n) - middle;
      sound[n] = 1e-3F * sound[n] + static_cast<float>(std::exp(-std::pow(from_middle / 4, 2)) * std::sin(from_middle));
    }
    return sound;
  };
  EXPECT_NEAR(align(pair_of(click(40, 1), click(52.3, 2))).value().delay_samples, 12.3, 0.01);
}

TEST_P(TwoSignals, ASteadyToneGetsTheShortestDelayThatFits) {
  const auto found = align(pair_of(cosine(1000, 0.5, 0), cosine(1000, 0.25, -360 * 3.4 / 48))).value();
  EXPECT_NEAR(found.delay_samples, 3.4, 0.01);
  EXPECT_NEAR(found.gain, 0.5, 1e-3);
}

TEST_P(TwoSignals, TheTransferFunctionIsTheFiltersAndGapsDoNotCount) {
  std::vector<float> a = white(300'000, 1);
  std::vector<float> b = white(300'000, 2);
  for (std::size_t n = 1; n < b.size(); ++n) b[n] = 0.5F * b[n] + a[n] + 0.5F * a[n - 1];
  // Samples in a gap are zeros. These would show if a frame took any.
  std::fill_n(b.begin() + 100'000, 5000, 1000.0F);

  const auto transfer = Transfer::of(pair_of(a, b, {{100'000, 105'000}}), {.size = 128}, {0, 300'000}, backend, {});
  for (int bin = 1; bin < 64; ++bin) {
    const std::complex<double> response = 1.0 + std::polar(0.5, -two_pi * bin / 128);
    EXPECT_NEAR(transfer.bins[bin].gain_db(), 20 * std::log10(std::abs(response)), 0.3) << bin;
    EXPECT_NEAR(transfer.bins[bin].phase_deg(), std::arg(response) / two_pi * 360, 2) << bin;
    EXPECT_NEAR(transfer.bins[bin].coherence(), std::norm(response) / (std::norm(response) + 0.25), 0.025) << bin;
  }
}

TEST_P(TwoSignals, HuesPartTwoSourcesByDirectionAtAnyZoom) {
  const SignalPair pair =
      pair_of(plus(cosine(3000, 0.4, 0), cosine(9000, 0.1, 0)), plus(cosine(3000, 0.1, 40), cosine(9000, 0.2, -120)));
  for (const int width : {7, 900}) {
    const Picture balance = picture(pair.a, Hue::balance, width);
    EXPECT_NEAR(hue_at(balance, 0.5, 3000).value(), -12.04, 0.01);
    EXPECT_NEAR(hue_at(balance, 0.5, 9000).value(), 6.02, 0.01);
    const Picture phases = picture(pair.b, Hue::phase_difference, width);
    EXPECT_NEAR(hue_at(phases, 0.5, 3000).value(), 40, 0.1);
    EXPECT_NEAR(hue_at(phases, 0.5, 9000).value(), -120, 0.1);
  }
}

TEST_P(TwoSignals, CoherenceIsHighOnlyForWhatBothChannelsHoldEvenWhenZoomedIn) {
  const SignalPair pair =
      pair_of(plus(white(48000, 1), cosine(6000, 0.5, 0)), plus(white(48000, 2), cosine(6000, 0.2, 70)));
  const Picture coherence = picture(pair.a, Hue::coherence, 2000);
  EXPECT_GT(hue_at(coherence, 0.5, 6000).value(), 0.98);
  double sum = 0;
  for (int index = 0; index < 100; ++index) sum += hue_at(coherence, 0.5, 10'000 + 100 * index).value();
  EXPECT_LT(sum / 100, 0.15);
}

TEST_P(TwoSignals, PhaseAndFrequencyAreThoseOfTheLoudestSoundInAPixel) {
  // Every frame's middle is a whole number of periods from the start.
  const Signal steady = pair_of(cosine(3000, 0.5, 25), cosine(5012.3, 0.5, 0)).a;
  for (const Analysis& analysis :
       {Analysis{.size = 1024, .hop = 160}, Analysis{.size = 777, .hop = 160, .padded_size = 2000}})
    EXPECT_NEAR(hue_at(picture(steady, Hue::phase, 40, analysis), 0.5, 3000).value(), 25, 2);
  const Signal other = Signal::of(steady.recording, Channel::numbered(2));
  for (const double hz : {4960, 5050})
    EXPECT_NEAR(hue_at(picture(other, Hue::frequency, 40), 0.5, hz).value(), 5012.3, 0.05);

  std::vector<float> sound = cosine(3000, 0.001, 0, 480'000);
  std::ranges::copy(cosine(3000, 0.5, 90, 3200), sound.begin() + 16'000);
  const Picture one_column = picture(pair_of(sound, sound).a, Hue::phase, 1, {.size = 1024, .hop = 160});
  EXPECT_NEAR(hue_at(one_column, 5, 3000).value(), 90, 1);
}

INSTANTIATE_TEST_SUITE_P(Paths, TwoSignals, all_paths, path_name);

TEST(HueJob, ItsAngleIsTheLibrarysAllTheWayRound) {
  for (int step = -1799; step < 1800; ++step) {
    const auto value = std::polar(1e-3F, static_cast<float>(two_pi * step / 3600));
    EXPECT_NEAR(HueJob::turns_of(value.real(), value.imag()), step / 3600.0, 1e-7) << step;
  }
}

TEST(Shifted, ItsGapsMoveAlongAndWhatItLacksIsAGap) {
  const SignalPair pair = pair_of(white(1000, 1), white(1000, 2), {{300, 400}});
  EXPECT_EQ(shifted(pair.a.recording, 50.2, 1, 1200)->gaps()->all(),
            (std::vector<Range>{{0, 50}, {350, 450}, {1050, 1200}}));
}

}  // namespace
}  // namespace hopscope::test
