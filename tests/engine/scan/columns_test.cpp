// Every back end's numbers against a double-precision DFT.

#include <numeric>

#include "engine/picture/layers.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/reference.hpp"

namespace hopscope::test {
namespace {

class Spectra : public BackendTest {
 protected:
  /// The contract's bound: an amplitude error of at most 5e-6 of each column's peak.
  void expect_reference(const Signal& signal, const Analysis& analysis, double frames_per_column = 1) {
    SCOPED_TRACE(describe(analysis, analysis.hop, 48000) + " on " + std::to_string(signal.length) + " samples");
    const auto frames = reference_power(samples_of(signal), analysis, signal.rate_hz());
    ColumnJob job = frame_job(signal, analysis, analysis.hop);
    ASSERT_EQ(job.frames.count, std::ssize(frames));
    const auto pooled = static_cast<std::int64_t>(std::ceil(frames_per_column));
    job.grid = {0, frames_per_column, pooled, job.frames.count, false};
    const auto columns = static_cast<std::int64_t>(static_cast<double>(frames.size() - 1) / frames_per_column) + 1;
    const auto power = analyse(job, {0, columns});
    for (std::int64_t column = 0; column < columns; ++column) {
      const auto first = static_cast<std::int64_t>(std::ceil(static_cast<double>(column) * frames_per_column));
      const auto end = std::min(first + pooled, std::ssize(frames));
      std::vector<double> expected(job.values);
      for (auto frame = first; frame < end; ++frame) {
        for (int bin = 0; bin < job.values; ++bin) {
          expected[bin] = analysis.pool == Pool::max
                              ? std::max(expected[bin], frames[frame][bin])
                              : expected[bin] + frames[frame][bin] / static_cast<double>(end - first);
        }
      }
      const double bound = 5e-6 * std::sqrt(*std::max_element(expected.begin(), expected.end()));
      for (int bin = 0; bin < job.values; ++bin) {
        ASSERT_NEAR(std::sqrt(power[column * job.values + bin]), std::sqrt(expected[bin]), bound)
            << "column " << column << ", bin " << bin;
      }
    }
  }
};

TEST_P(Spectra, EveryPowerOfTwo) {
  for (int size = 8; size <= 65536; size *= 2) {
    expect_reference(signal_of(noise(3 * size + 5)), {.size = size, .hop = size / 4 + 1});
    expect_reference(signal_of(noise(std::int64_t{5} * size), 48000, true),
                     {.size = size, .hop = size / 2, .pool = Pool::mean}, 3);
  }
}

TEST_P(Spectra, QuarterHops) {
  for (int size = 64; size <= 16384; size *= 2) {
    const auto samples = noise(2 * std::int64_t{size} + 3);
    expect_reference(signal_of(samples), {.size = size, .hop = size / 4}, 3);
    expect_reference(signal_of(samples, 48000, true),
                     {.size = size - 5, .hop = size / 4, .padded_size = size, .pool = Pool::mean}, 2.5);
  }
}

TEST_P(Spectra, OtherSizesAndPadding) {
  const auto signal = signal_of(noise(6000));
  for (const int size : {9, 100, 255, 1009, 1200}) expect_reference(signal, {.size = size, .hop = 480});
  expect_reference(signal, {.size = 301, .hop = 77, .padded_size = 2048}, 5.5);
  expect_reference(signal, {.size = 256, .hop = 1000, .padded_size = 375, .centered = false, .unit = Unit::psd});
  expect_reference(signal, {.size = 3000, .hop = 999, .padded_size = 8192, .unit = Unit::psd});
}

// Together these use every radix of the kernels for sizes with small factors.
TEST_P(Spectra, EverySizeUpTo200AndProductsOfEveryRadix) {
  std::vector<int> sizes(193);
  std::iota(sizes.begin(), sizes.end(), 8);
  for (int radix = 9; radix <= 49; ++radix) sizes.insert(sizes.end(), {radix * 20, radix * 31, radix * 49});
  for (const int size : sizes) {
    expect_reference(signal_of(noise(std::int64_t{2} * size, size), 48000, size % 3 == 0),
                     {.size = size, .hop = size / 2, .pool = size % 2 == 0 ? Pool::mean : Pool::max}, 3);
  }
}

// Odd and even ones for every length of convolution that the GPU uses for them, and some that fill it to the last
// point.
TEST_P(Spectra, SizesWithLargePrimeFactors) {
  for (const int size : {167, 337, 509, 683,  853,  1021, 1193, 1361, 1699, 2039, 2389, 2731, 3413, 4261, 5449, 5471,
                         254, 502, 766, 1018, 1282, 1522, 1774, 2042, 2558, 3062, 3578, 4078, 5114, 6382, 8186}) {
    expect_reference(signal_of(noise(size, size), 48000, size % 3 == 1),
                     {.size = size, .hop = size / 2, .pool = size % 4 == 1 ? Pool::mean : Pool::max}, 2);
  }
  const auto signal = signal_of(noise(3000));
  for (const int size : {37, 74, 331, 662}) {
    expect_reference(signal, {.size = size, .hop = 30}, 41);
    expect_reference(signal, {.size = size - 9, .hop = 200, .padded_size = size, .method = Method::multitaper}, 4.5);
  }
}

TEST_P(Spectra, WindowsTypedInMilliseconds) {
  for (const int size : {400, 441, 882, 1102, 1103, 1200, 2205, 4800, 11025}) {
    expect_reference(signal_of(noise(size)), {.size = size, .hop = size / 2}, 2);
    expect_reference(signal_of(noise(size), 44100, true), {.size = size, .hop = size, .pool = Pool::mean});
  }
}

TEST_P(Spectra, TonesOverFaintNoise) {
  SynthSpec spec{{{1000.37, -1}, {7777, -61}}, SynthSpec::Chirp{100, 20000, -30}, -90, {}, 48000, 0.5};
  for (const int size : {256, 1103, 1200, 1544, 2048, 16384})
    expect_reference(signal_of(spec), {.size = size, .hop = size / 2});
}

TEST_P(Spectra, SignalsAroundOneWindowLong) {
  for (const int size : {64, 100, 2048}) {
    for (const int length : {1, size - 1, size, size + 1}) {
      expect_reference(signal_of(noise(length)), {Window::of(WindowType::hamming), size, size / 4});
    }
    expect_reference(signal_of(noise(size)), {.size = size, .hop = 7, .centered = false});
  }
}

TEST_P(Spectra, FewLongColumnsAndManyShortOnes) {
  const auto signal = signal_of(noise(30000));
  for (const Pool pool : {Pool::max, Pool::mean}) {
    for (const double frames_per_column : {1.3, 41.0, 4500.5}) {
      expect_reference(signal, {.size = 128, .hop = 3, .pool = pool}, frames_per_column);
    }
    expect_reference(signal, {.size = 4096, .hop = 150, .pool = pool}, 120);
  }
}

TEST_P(Spectra, Multitaper) {
  const auto signal = signal_of(noise(9000));
  for (const int size : {64, 512, 600, 2048, 8192}) {
    expect_reference(signal, {.size = size, .hop = 700, .method = Method::multitaper}, 2.5);
  }
  expect_reference(
      signal, {.size = 256, .hop = 99, .method = Method::multitaper, .nw = 2.5, .unit = Unit::psd, .pool = Pool::mean},
      9);
}

TEST_P(Spectra, SeededRandomSettings) {
  std::mt19937 random(7);
  const auto pick = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  for (int round = 0; round < 30; ++round) {
    const int fft_size = std::array{64, 96, 128, 256, 375, 512, 1024, 4096}.at(pick(0, 7));
    Analysis analysis{Window::of(static_cast<WindowType>(pick(0, 13))), pick(fft_size / 3, fft_size),
                      pick(fft_size / 16, 2 * fft_size), fft_size, pick(0, 1) == 0};
    analysis.unit = static_cast<Unit>(pick(0, 1));
    analysis.pool = static_cast<Pool>(pick(0, 1));
    expect_reference(signal_of(noise(pick(fft_size, 9 * fft_size), round + 1), 44100, pick(0, 1) == 0), analysis,
                     pick(10, 90) / 10.0);
  }
}

TEST_P(Spectra, FullScaleSineReadsZeroWithEveryWindow) {
  const auto signal = signal_of(sine(12000, 0, 0.2));
  for (const char* name : EnumNames<WindowType>::names) {
    for (const auto& [size, padded] : {std::pair{256, 0}, {1200, 0}, {1000, 4096}}) {
      const auto job = frame_job(signal, {parse_window(name), size, 500, padded}, 500);
      EXPECT_NEAR(power_to_db(analyse(job, {8, 9})[job.tapers->fft_size / 4]), 0, 1e-3) << name << ' ' << size;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Spectra, all_paths, path_name);

// The SIMD kernel skips the passes that lead to no wanted bin.
using Pruning = BackendTest;

TEST_P(Pruning, WantingFewerBinsChangesNoneOfThem) {
  for (const int size : {64, 512, 2048, 32768}) {
    ColumnJob job = frame_job(signal_of(noise(size)), {.size = size}, size / 2);
    const auto all = analyse(job, {1, 2});
    for (const int values : {1, 2, 3, size / 128 + 1, size / 32, size / 10}) {
      job.values = values;
      EXPECT_EQ(analyse(job, {1, 2}), std::vector(all.begin(), all.begin() + values)) << size << ' ' << values;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Pruning, testing::Values("simd"), path_name);

}  // namespace
}  // namespace hopscope::test
