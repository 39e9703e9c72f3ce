// Every back end's two-sided spectra against a double-precision DFT.

#include "engine/audio/input.hpp"
#include "engine/picture/layers.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

class TwoSidedSpectra : public BackendTest {
 protected:
  /// The DFT is linear, so that of I + jQ follows from those of two real signals. Power, [frame][bin].
  static std::vector<std::vector<double>> reference(const Signal& iq, const Analysis& analysis) {
    std::vector<float> values(2 * iq.length);
    iq.read_values({0, iq.length}, values.data());
    std::array<std::vector<float>, 2> parts;
    for (std::size_t index = 0; index < values.size(); ++index) parts.at(index % 2).push_back(values[index]);
    std::vector<double> hann(analysis.size);
    for (int n = 0; n < analysis.size; ++n) hann[n] = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * n / analysis.size);

    const int points = analysis.fft_size();
    std::vector<std::vector<double>> frames;
    for (std::int64_t at = 0; at <= iq.length; at += analysis.hop) {
      const Spectrum of_i = reference_dft(parts[0], at - analysis.size / 2, hann, points);
      const Spectrum of_q = reference_dft(parts[1], at - analysis.size / 2, hann, points);
      auto& power = frames.emplace_back();
      for (int step = -points / 2; step < points - points / 2; ++step) {
        const auto at_step = [step](const Spectrum& half) { return step < 0 ? std::conj(half[-step]) : half[step]; };
        power.push_back(std::norm((at_step(of_i) + std::complex(0.0, 1.0) * at_step(of_q)) / (analysis.size / 2.0)));
      }
    }
    return frames;
  }

  void expect_reference(const Signal& iq, const Analysis& analysis, int pooled) {
    SCOPED_TRACE(describe(analysis, analysis.hop, 48000));
    const auto frames = reference(iq, analysis);
    ColumnJob job = frame_job(iq, analysis, analysis.hop);
    job.grid = {0, 1.0 * pooled, pooled, job.frames.count, false};
    const std::int64_t columns = std::ssize(frames) / pooled;
    const auto power = analyse(job, {0, columns});
    ASSERT_EQ(job.values, analysis.fft_size());
    for (std::int64_t column = 0; column < columns; ++column) {
      std::vector<double> expected(job.values);
      for (auto frame = column * pooled; frame < (column + 1) * pooled; ++frame) {
        std::ranges::transform(expected, frames[frame], expected.begin(), [&](double so_far, double own) {
          return analysis.pool == Pool::max ? std::max(so_far, own) : so_far + own / pooled;
        });
      }
      const double bound = 5e-6 * std::sqrt(std::ranges::max(expected));
      for (int bin = 0; bin < job.values; ++bin)
        ASSERT_NEAR(std::sqrt(power[column * job.values + bin]), std::sqrt(expected[bin]), bound)
            << column << ' ' << bin;
    }
  }
};

TEST_P(TwoSidedSpectra, AreTheDefinitionAtEveryKindOfSize) {
  for (const int size : {8, 64, 100, 128, 255, 256, 512, 1024, 2048, 4096, 8192, 16384}) {
    const Signal iq = iq_of(noise(2 * (3 * size + 5), size));
    expect_reference(iq, {.size = size, .hop = size / 2}, 1);
    expect_reference(iq, {.size = size, .hop = size / 2 + 1, .pool = size % 3 == 1 ? Pool::mean : Pool::max}, 3);
  }
  expect_reference(iq_of(noise(4000)), {.size = 200, .hop = 77, .padded_size = 512}, 2);
}

TEST_P(TwoSidedSpectra, AreTheSameFromEveryWidthOfSample) {
  const Scratch scratch;
  std::string bytes(12'000, '\0');
  std::ranges::generate(bytes, [random = std::minstd_rand(1)]() mutable { return static_cast<char>(random() >> 8); });
  for (const char* extension : {".cu8", ".cs8", ".cs16"}) {
    const Input input = open_input({scratch.write(std::string("x_1Msps") + extension, bytes)});
    for (const int size : {256, 300}) expect_reference(Signal::of(input.recording), {.size = size, .hop = 101}, 4);
  }
}

TEST_P(TwoSidedSpectra, ShowAToneAtItsAbsoluteFrequencyWithEveryMethod) {
  constexpr double center_hz = 10e9;
  constexpr double offset_hz = -6000;
  std::vector<float> values;
  for (int n = 0; n < 24000; ++n) {
    const auto turn = std::polar(1.0, 2 * std::numbers::pi * offset_hz * n / 48000);
    values.insert(values.end(), {static_cast<float>(turn.real()), static_cast<float>(turn.imag())});
  }
  const Signal iq = iq_of(values, 48000, center_hz);
  for (const char* name : EnumNames<Method>::names) {
    PictureRequest request = whole(iq, {.size = 512, .hop = 128, .method = parse_enum<Method>(name, "")}, 20, 301);
    request.view.low_hz = center_hz - 24000;
    request.view.high_hz = center_hz + 24000;
    const std::vector<float> column = render(request).column(10);
    EXPECT_NEAR(request.row_middle_hz(index_of_max(column)), center_hz + offset_hz, 260) << name;
    EXPECT_NEAR(max_of(column), 0, 0.3) << name;
    EXPECT_LT(column[150 - 38], -50) << name << " shows the tone's mirror image";
  }
}

INSTANTIATE_TEST_SUITE_P(Paths, TwoSidedSpectra, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
