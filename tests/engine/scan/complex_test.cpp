// Every back end's complex spectra against the definition of the DFT.

#include <complex>
#include <numbers>

#include "engine/scan/scan.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/gaps.hpp"

namespace hopscope::test {
namespace {

class ComplexSpectra : public BackendTest {
 protected:
  std::vector<float> spectra_of(const ColumnJob& job) {
    const auto read = [&](const FrameReader& reader) { return reader.columns(job, {0, job.frames.count}); };
    std::vector<float> parts(job.frames.count * job.values);
    scan_whole(backend, job.signal, read, {})->read(0, parts);
    return parts;
  }

  /// To 5e-6 of the frame's peak, as for power.
  static void expect_dft(const ColumnJob& job, const std::vector<float>& parts, std::int64_t frame) {
    std::vector<float> samples(job.frames.size);
    job.signal.read(job.frames.samples({frame, frame + 1}), samples.data());
    double peak = 0;
    double worst_error = 0;
    const std::int64_t stride = job.values / 400 | 1;  // The definition is slow.
    for (std::int64_t bin = 0; 2 * bin < job.values; bin += 2 * (bin + stride) < job.values ? stride : 1) {
      std::complex<double> expected;
      for (int n = 0; n < job.frames.size; ++n) {
        const double turns = static_cast<double>(bin * n % job.tapers->fft_size) / job.tapers->fft_size;
        expected += 1.0 * samples[n] * job.tapers->weights[n] * std::polar(1.0, -2 * std::numbers::pi * turns);
      }
      const float* const actual = &parts.at(frame * job.values + 2 * bin);
      peak = std::max(peak, std::abs(expected));
      worst_error = std::max(worst_error, std::abs(expected - std::complex<double>(actual[0], actual[1])));
    }
    EXPECT_GT(peak, 0);
    EXPECT_LE(worst_error, 5e-6 * peak) << "frame " << frame;
  }
};

TEST_P(ComplexSpectra, HaveThePhaseOfTheDft) {
  for (const auto& [size, padded_size] : {std::pair{8, 0}, {64, 0}, {100, 0}, {331, 0}, {135, 0}, {300, 1024}}) {
    for (const bool is_int16 : {false, true}) {
      SCOPED_TRACE(std::to_string(size) + (is_int16 ? " from 16 bits" : ""));
      const Analysis analysis{.size = size, .padded_size = padded_size};
      const ColumnJob job = frame_job(signal_of(noise(30'000), 48000, is_int16), analysis, 37).as_complex();
      const std::vector<float> parts = spectra_of(job);
      for (const std::int64_t frame : std::vector<std::int64_t>{0, 1, 17, 400, job.frames.count - 1})
        expect_dft(job, parts, frame);
    }
  }
}

TEST_P(ComplexSpectra, HaveItAtEveryPowerOfTwoAndAtSizesWithSmallFactors) {
  for (const int size : {128, 256, 400, 512, 1024, 1102, 2048, 4096, 4800, 8192, 16384, 20'000}) {
    SCOPED_TRACE(size);
    const ColumnJob job = frame_job(signal_of(noise(100'000)), {.size = size}, size / 4).as_complex();
    const std::vector<float> parts = spectra_of(job);
    for (const std::int64_t frame : std::vector<std::int64_t>{1, 14, job.frames.count - 1})
      expect_dft(job, parts, frame);
  }
}

TEST_P(ComplexSpectra, AreZeroWhereAFrameReachesIntoAGap) {
  const Signal signal = with_gaps(signal_of(noise(4096)), {{1000, 1500}});
  const ColumnJob job = frame_job(signal, {.size = 128, .centered = false}, 64).as_complex();
  const std::vector<float> parts = spectra_of(job);
  for (std::int64_t frame = 0; frame < job.frames.count; ++frame) {
    if (job.frames.samples({frame, frame + 1}).within({1000, 1500}).empty()) {
      expect_dft(job, parts, frame);
    } else {
      EXPECT_EQ(std::ranges::count(std::span(parts).subspan(frame * job.values, job.values), 0.0F), job.values)
          << frame;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, ComplexSpectra, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
