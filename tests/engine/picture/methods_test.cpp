#include <numbers>
#include <numeric>

#include "engine/base/errors.hpp"
#include "engine/picture/layers.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/reference.hpp"

namespace hopscope::test {
namespace {
using std::numbers::pi;

class Methods : public BackendTest {};

std::vector<double> powers(const std::vector<float>& db) {
  std::vector<double> power(db.size());
  std::transform(db.begin(), db.end(), power.begin(), [](float level) { return std::pow(10, level / 10); });
  return power;
}

double sum(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// How many of the strongest values hold 90 % of the power.
int spread(const std::vector<float>& db) {
  auto power = powers(db);
  std::sort(power.rbegin(), power.rend());
  int count = 0;
  for (double held = 0; held < 0.9 * sum(power); ++count) held += power[count];
  return count;
}

/// Some power, and exactly where it belongs.
struct Reassigned {
  std::int64_t frame;
  double cycles_per_sample;
  double power;
};

/// Auger and Flandrin's reassignment with Hann's analytic derivative.
std::vector<Reassigned> reference_reassignment(const std::vector<float>& samples, int size, int hop) {
  std::vector<double> window(size);
  std::vector<double> slope(size);
  std::vector<double> timed(size);
  for (int n = 0; n < size; ++n) {
    window[n] = 0.5 - 0.5 * std::cos(2 * pi * n / size);
    slope[n] = pi / size * std::sin(2 * pi * n / size);
    timed[n] = (n - size / 2.0) * window[n];
  }
  std::vector<Reassigned> points;
  for (int at = 0; at <= std::ssize(samples); at += hop) {
    const auto plain = reference_dft(samples, at - size / 2, window, size);
    const auto sloped = reference_dft(samples, at - size / 2, slope, size);
    const auto delayed = reference_dft(samples, at - size / 2, timed, size);
    for (int bin = 0; bin <= size / 2; ++bin) {
      const double cycles = std::abs(1.0 * bin / size - (sloped[bin] / plain[bin]).imag() / (2 * pi));
      const double delay = (delayed[bin] / plain[bin]).real();
      if (std::abs(delay) > size / 2.0) continue;
      const double images = bin == 0 || bin == size / 2 ? 1 : 2;  // Each other bin also stands for its mirror image.
      points.push_back(
          {std::lround((at + delay) / hop), cycles, std::norm(plain[bin]) * 2 * images / (0.375 * size * size)});
    }
  }
  return points;
}

TEST_P(Methods, ReassignmentMatchesTheReference) {
  for (const int size : {128, 600, 2048, 4096}) {
    const int hop = size / 4;
    auto samples = samples_of(
        signal_of(SynthSpec{{{5003, -12}}, SynthSpec::Chirp{9000, 20000, -10}, -20, 30, 48000, 60.0 * hop / 48000}));
    auto request = whole(signal_of(samples), {.size = size, .hop = hop, .method = Method::reassigned}, 60, 211);
    request.view.start_s -= hop / 96000.0;  // Puts each frame in the middle of a pixel.
    request.view.end_s -= hop / 96000.0;
    const auto points = reference_reassignment(samples, size, hop);
    const Levels actual = render(request);

    // The manual allows power to land a twentieth of a row from its place. So the power under each border between rows
    // must lie between the true sums under two lines, that far below and above the border.
    constexpr double tolerance_rows = 0.05;
    double misplaced = 0;
    double total = 0;
    for (int x = 0; x < actual.width; ++x) {
      std::vector<double> surely_in_row(actual.height + 2);
      std::vector<double> perhaps_in_row(actual.height + 2);
      for (const Reassigned& point : points) {
        const double row = 2 * point.cycles_per_sample * actual.height;
        if (point.frame != x || row >= actual.height + 1) continue;
        surely_in_row[static_cast<std::size_t>(row + tolerance_rows)] += point.power;
        perhaps_in_row[static_cast<std::size_t>(std::max(0.0, row - tolerance_rows))] += point.power;
      }
      const auto column = powers(actual.column(x));
      double least = 0;
      double most = 0;
      double found = 0;
      double worst = 0;
      for (int row = 0; row < actual.height; ++row) {
        least += surely_in_row[row];
        most += perhaps_in_row[row];
        found += column[actual.height - 1 - row];
        worst = std::max({worst, least - found, found - most});
      }
      misplaced += worst;
      total += least;
    }
    EXPECT_LT(misplaced / total, 0.001) << size;
  }
}

TEST_P(Methods, ReassignmentSharpensAChirp) {
  auto request =
      whole(signal_of(SynthSpec{{}, SynthSpec::Chirp{1000, 20000, -6}, {}, {}, 48000, 1}), {.size = 512}, 1000, 800);
  const int plain_rows = spread(render(request).column(500));
  request.analysis.method = Method::reassigned;
  const Levels sharp = render(request);
  EXPECT_LE(3 * spread(sharp.column(500)), plain_rows);
  EXPECT_TRUE(are_repeated(sharp.db, render(request).db, Method::reassigned, *backend));
}

TEST_P(Methods, ReassignmentCollapsesAnImpulseToItsColumn) {
  std::vector<float> samples(24000);
  samples[12345] = 1;
  for (const std::int64_t hop : {0, 16, 256}) {
    const auto row =
        render(whole(signal_of(samples), {.size = 1024, .hop = hop, .method = Method::reassigned}, 470, 64)).row(30);
    EXPECT_EQ(spread(row), 1);
    EXPECT_EQ(index_of_max(row), 12345 * 470 / 24000);
  }
}

TEST_P(Methods, EachKeepsATonesLevel) {
  for (const Method method : {Method::reassigned, Method::multitaper, Method::multires}) {
    // On a bin of every window that sees them: inside bands, and across the blends between them.
    for (const double hz : {46.875, 140.625, 468.75, 1875.0, 6000.0, 9000.0, 15000.0}) {
      if (hz < 200 && method != Method::multires) continue;
      auto request = whole(signal_of(sine(hz, -12, 3)), {.method = method, .pool = Pool::mean}, 41, 900);
      request.view.scale = hz < 1000 ? Scale::log : Scale::linear;
      EXPECT_NEAR(max_of(render(request).column(20)), -12, method == Method::multires ? 0.25 : 0.1)
          << name_of(method) << hz;
    }
  }
}

TEST_P(Methods, MultitaperSteadiesNoise) {
  const auto signal = signal_of(noise(120'000));
  const double density_db = 10 * std::log10(1.0 / 12 / 24000);
  for (const Method method : {Method::stft, Method::multitaper}) {
    const auto job = frame_job(signal, {.size = 1024, .method = method, .unit = Unit::psd}, 1024);
    const auto power = analyse(job, {1, 110});
    double mean = 0;
    double mean_db = 0;
    double square_db = 0;
    for (const float value : power) {
      const auto count = static_cast<double>(power.size());
      mean += value / count;
      mean_db += 10 * std::log10(value) / count;
      square_db += std::pow(10 * std::log10(value), 2) / count;
    }
    EXPECT_NEAR(10 * std::log10(mean), density_db, 0.2);
    EXPECT_NEAR(std::sqrt(square_db - mean_db * mean_db), method == Method::stft ? 5.6 : 1.75, 0.2);
  }
}

TEST_P(Methods, MultiresSeparatesBassNotesAndTrebleClicks) {
  auto samples = samples_of(signal_of(SynthSpec{{{55, -12}, {58.27, -12}}, {}, {}, {}, 48000, 4}));
  samples[96000] += 1;
  samples[96240] += 1;
  auto request = whole(signal_of(samples), {.method = Method::multires}, 400, 900);
  request.view = {{1.98, 2.02, 20, 24000}, Scale::log};
  const Levels levels = render(request);
  const auto level = [&](double seconds, double hz) {
    return levels.at(static_cast<int>(400 * request.view.fraction_of_time(seconds)),
                     static_cast<int>(900 * (1 - request.view.fraction_of_frequency(hz))));
  };
  EXPECT_GT(std::min(level(2, 55), level(2, 58.27)) - level(2, 56.6), 6);
  for (const double hz : {12100.0, 20000.0}) EXPECT_GT(std::min(level(2, hz), level(2.005, hz)) - level(2.0025, hz), 6);
}

TEST_P(Methods, MultiresIsABlendOfPlainSpectra) {
  const auto samples = noise(16384);
  auto request = whole(signal_of(samples), {.size = 256, .hop = 64, .method = Method::multires}, 1, 1);
  // A pixel around sample 8192, and around a frequency that is a bin of both windows that share it.
  for (const auto& [hz, long_size] : {std::pair{140.625, 8192}, {468.75, 2048}, {2250.0, 512}, {7500.0, 128}}) {
    request.view = {{8191.5 / 48000, 8192.5 / 48000, hz - 0.01, hz + 0.01}};
    const double border_hz = 125 * 8192.0 / long_size;
    const double short_share = 0.5 + 0.5 * std::sin(pi * std::log2(hz / border_hz));
    double expected = 0;
    for (const int size : {long_size, long_size / 4}) {
      const auto spectrum = reference_dft(samples, 8192 - size / 2, make_window({}, size), size);
      expected += (size == long_size ? 1 - short_share : short_share) *
                  std::norm(spectrum[std::lround(hz * size / 48000)]) * 16 / size / size;
    }
    EXPECT_NEAR(render(request).at(0, 0), 10 * std::log10(expected), 0.001) << hz;
  }
}

TEST(MethodSettings, MeaninglessCombinationsAreRefused) {
  EXPECT_THROW(validate({.method = Method::reassigned, .unit = Unit::psd}), UsageError);
  EXPECT_THROW(validate({.window = {WindowType::rectangular}, .method = Method::reassigned}), UsageError);
  EXPECT_THROW(validate({.size = 8, .method = Method::multitaper}), UsageError);
}

INSTANTIATE_TEST_SUITE_P(All, Methods, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
