// Pictures and measurements of recordings with gaps.

#include "tests/support/gaps.hpp"

#include <gmock/gmock.h>

#include "engine/measure/measurement.hpp"
#include "engine/picture/layers.hpp"
#include "engine/scan/scan.hpp"
#include "engine/scan/stretches.hpp"
#include "tests/support/backend_test.hpp"

namespace hopscope::test {
namespace {

class AroundGaps : public BackendTest {
 protected:
  /// Gaps of every length, and stretches of at least 600 samples.
  static std::vector<Range> random_gaps(std::int64_t length, std::mt19937& random) {
    std::vector<Range> gaps;
    for (std::int64_t at = 1500; at < length - 20000;
         at = gaps.back().end + 600 + static_cast<std::int64_t>(random() % 9000))
      gaps.push_back({at, at + static_cast<std::int64_t>(random() % 3 == 0 ? random() % 3 : random() % 9000)});
    return gaps;
  }
};

TEST(BlankPixels, AreThoseWithNoRecordedSample) {
  std::mt19937 random(17);
  for (int round = 0; round < 200; ++round) {
    std::vector<Range> ranges;
    std::vector<bool> is_in_gap(3000);
    for (std::int64_t at = 1; at < 2000; at = ranges.back().end + 1 + static_cast<std::int64_t>(random() % 30)) {
      ranges.push_back({at, at + 1 + static_cast<std::int64_t>(random() % 60)});
      std::fill(is_in_gap.begin() + at, is_in_gap.begin() + ranges.back().end, true);
    }
    const double start = 50 + static_cast<double>(random() % 5000) / 10;
    const auto grid = PixelGrid::of(start, start + 1 + static_cast<double>(random() % 2200), 100);

    const Gaps blank(blank_pixels(Gaps(ranges), grid));
    for (int x = 0; x < grid.width; ++x) {
      const Range samples = samples_in_pixels(grid, {x, x + 1});
      const bool expected = std::count(is_in_gap.begin() + samples.begin, is_in_gap.begin() + samples.end, false) == 0;
      ASSERT_EQ(blank.covers({x, x + 1}), expected) << round << ' ' << x;
    }
  }
}

TEST_P(AroundGaps, AColumnPoolsExactlyTheFramesThatWereRecordedWhole) {
  std::mt19937 random(15);
  const Signal plain = signal_of(noise(150'000));
  for (int round = 0; round < 8; ++round) {
    const auto gaps = random_gaps(plain.length, random);
    const Analysis analysis{.size = 256, .hop = 64, .pool = round % 2 == 0 ? Pool::max : Pool::mean};
    const ColumnJob every_frame = frame_job(plain, analysis, 64);
    const std::vector<float> frames = analyse(every_frame, {0, every_frame.frames.count});

    const Layer layer = plan_layers(whole(with_gaps(plain, gaps), analysis, 3 + round * round * 9, 4)).front();
    const Range columns = layer.columns();
    const int values = layer.job.values;
    std::vector<float> actual(columns.size() * values);
    const auto read_columns = [&](const FrameReader& reader) { return reader.columns(layer.job, columns); };
    scan_whole(backend, layer.job.signal, read_columns, {})->read(0, actual);

    for (auto column = columns.begin; column < columns.end; ++column) {
      constexpr int bin = 37;
      double sum = 0;
      double most = 0;
      int count = 0;
      for (auto frame = layer.job.grid.frames(column).begin; frame < layer.job.grid.frames(column).end; ++frame) {
        const auto is_cut_by = [&](Range gap) { return gap.begin < frame * 64 + 128 && gap.end > frame * 64 - 128; };
        if (std::ranges::any_of(gaps, is_cut_by)) continue;
        sum += frames[frame * values + bin];
        most = std::max<double>(most, frames[frame * values + bin]);
        ++count;
      }
      const double expected = analysis.pool == Pool::max ? most : sum / std::max(1, count);
      ASSERT_NEAR(actual[(column - columns.begin) * values + bin], expected, 1e-3 * expected) << round << ' ' << column;
    }
  }
}

TEST_P(AroundGaps, AToneKeepsItsLevelUpToEachGapAndGetsNoClick) {
  std::mt19937 random(16);
  const Signal tone = signal_of(sine(6000, -6, 3));
  const Signal signal = with_gaps(tone, random_gaps(tone.length, random));
  for (const Method method : {Method::stft, Method::reassigned, Method::multitaper}) {
    for (const Box& view : {Box{0.02, 2.9, 0, 24000}, Box{0.02, 0.04, 0, 24000}}) {
      PictureRequest request = whole(signal, {.size = 512, .method = method, .pool = Pool::mean}, 300, 7);
      request.view = {view};
      const Levels levels = render(request);
      request.signal = tone;
      const Levels unbroken = render(request);
      request.signal = signal;
      const Gaps blank(request.blank_pixels());
      for (int x = 0; x < 300; ++x) {
        ASSERT_LT(levels.at(x, 0), std::max(-100.0F, max_of(unbroken.row(0)) + 1)) << name_of(method) << ' ' << x;
        if (blank.covers({x, x + 1})) {
          ASSERT_EQ(levels.at(x, 5), floor_db) << x;
        } else if (method != Method::reassigned) {
          ASSERT_NEAR(levels.at(x, 5), unbroken.at(x, 5), 0.1) << name_of(method) << ' ' << x;
        }
      }
    }
  }
}

TEST_P(AroundGaps, ContrastAndMeansAreThoseOfWhatWasRecorded) {
  const Signal plain = signal_of(noise(2'000'000));
  const Signal signal = with_gaps(plain, {{30'000, 1'970'000}});
  const auto contrast_of = [&](const Signal& one) {
    return Renderer().render(backend, whole(one, {}, 1000, 50)).contrast.value();
  };
  EXPECT_NEAR(contrast_of(signal).low, contrast_of(plain).low, 5);

  // Uniform noise a unit wide has a twelfth of power, and a full-scale sine a half.
  EXPECT_NEAR(measure(*backend, signal, {}, {0, 50, 0, 24000}).band_dbfs, 10 * std::log10(2.0 / 12), 0.1);
  EXPECT_NEAR(measure(*backend, signal, {}, {0.62, 5, 0, 24000}).band_dbfs, 10 * std::log10(2.0 / 12), 0.5);
}

INSTANTIATE_TEST_SUITE_P(Paths, AroundGaps, all_paths, path_name);

}  // namespace
}  // namespace hopscope::test
