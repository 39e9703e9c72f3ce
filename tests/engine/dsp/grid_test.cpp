#include <gtest/gtest.h>

#include <random>

#include "engine/dsp/format.hpp"
#include "engine/dsp/levels.hpp"
#include "engine/dsp/pixel_columns.hpp"
#include "engine/dsp/rows.hpp"
#include "engine/dsp/ticks.hpp"

namespace hopscope {
namespace {

std::string labels_of(const Axis& axis) {
  std::string text = axis.title + ':';
  for (const Tick& tick : axis.ticks) text += tick.label.empty() ? "" : ' ' + tick.label;
  return text;
}

TEST(Grids, NoFrameIsSkippedAtAnyZoom) {
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    const auto hop = static_cast<std::int64_t>(1 + random() % 300);
    const int width = static_cast<int>(1 + random() % 200);
    // Every third signal is a whole number of hops per pixel, which puts frames right on the borders.
    const auto length =
        static_cast<std::int64_t>(round % 3 == 0 ? width * hop * (1 + random() % 9) : 64 + random() % 90000);
    const auto frames = FrameGrid::of(length, 64, hop, round % 4 != 1);
    const auto pixels = PixelColumns::of(PixelGrid::of(0, static_cast<double>(length), width), frames, length);
    std::int64_t reached = 0;
    for (const auto column : pixels.of_pixel) {
      const Range pooled = pixels.grid.frames(column);
      ASSERT_FALSE(pooled.empty());
      ASSERT_LE(pooled.begin, reached) << length << ' ' << hop << ' ' << width;
      reached = pooled.end;
    }
    ASSERT_EQ(reached, frames.count) << length << ' ' << hop << ' ' << width;
  }
}

TEST(Grids, NoBinIsSkippedOnAnyScale) {
  std::mt19937 random(4);
  for (int round = 0; round < 1000; ++round) {
    const int fft_size = static_cast<int>(8 + random() % 5000);
    const Viewport view{{0, 1, 0, 24000}, static_cast<Scale>(round % 5)};
    int lowest = fft_size / 2 + 1;
    for (const RowBins row :
         row_table(view, static_cast<int>(1 + random() % 900), fft_size, FrequencyAxis::of_real(48000))) {
      ASSERT_LT(row.first, row.end);
      ASSERT_GE(row.end, lowest);
      lowest = std::min(lowest, row.first);
    }
    ASSERT_LE(lowest, FrequencyAxis::of_real(48000).bins_between(view.bottom_hz(), 24000, fft_size).begin)
        << fft_size << ' ' << round;
  }
}

TEST(Ticks, AreRoundAndCarryUnits) {
  EXPECT_EQ(labels_of(time_axis({{0, 10, 0, 1}}, 50)), "Time (s): 0 2 4 6 8 10");
  EXPECT_EQ(labels_of(time_axis({{0, 0.058, 0, 1}}, 50)), "Time (ms): 0 10 20 30 40 50");
  EXPECT_EQ(labels_of(time_axis({{0, 3600, 0, 1}}, 50)), "Time (h:min:s): 0:00 15:00 30:00 45:00 1:00:00");
  EXPECT_EQ(labels_of(time_axis({{86399.998, 86400, 0, 1}}, 50)),
            "Time (h:min:s): 23:59:59.998 23:59:59.999 24:00:00.000");
  EXPECT_EQ(labels_of(time_axis({{0, 100, 0, 1}}, 50, 86350)), "Clock time (h:min:s): 23:59:30 00:00:00 00:00:30");
  EXPECT_EQ(labels_of(frequency_axis({{0, 1, 0, 22050}}, 5)), "Frequency (kHz): 0 5 10 15 20");
  EXPECT_EQ(labels_of(frequency_axis({{0, 1, 0, 24000}, Scale::log}, 3)), "Frequency (Hz): 100 1k 10k");
  EXPECT_EQ(labels_of(frequency_axis({{0, 1, 0, 220e6}}, 5)), "Frequency (MHz): 0 50 100 150 200");
  EXPECT_EQ(labels_of(frequency_axis({{0, 1, 0, 0.022}}, 5)), "Frequency (mHz): 0 5 10 15 20");
  EXPECT_EQ(labels_of(time_axis({{0, 21e-6, 0, 1}}, 20)), "Time (µs): 0 10 20");
  EXPECT_EQ(labels_of(note_axis({{0, 1, 100, 600}, Scale::log}, 2, 440)), "Note (A4 = 440 Hz): C3 C4 C5");
  EXPECT_EQ(format_note(415, 415), "A4 +0¢");
}

}  // namespace
}  // namespace hopscope
