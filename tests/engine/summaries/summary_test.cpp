#include "engine/cpu/cpu_backend.hpp"
#include "engine/summaries/daily.hpp"
#include "tests/engine/timeline/folder_test.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/flac.hpp"
#include "tests/support/reference.hpp"

namespace hopscope::test {
namespace {
namespace fs = std::filesystem;

const Analysis small{.size = 64, .hop = 16};
const int small_bins = small.size / 2 + 1;

PictureRequest zoomed_out(const Input& input, const Analysis& analysis, int width) {
  PictureRequest request =
      whole(Signal::of(input.recording), analysis, width, analysis.bins(input.recording->frequencies()));
  request.summaries = input.summaries;
  return request;
}

/// Returns how many tiles had to be analysed.
std::size_t summarise(const Input& input) {
  const auto summary = input.summaries->of({{}, small});
  return summary->fill(summary->unconfirmed({0, std::ssize(summary->plan().tiles())}), *make_cpu_backend(), nullptr, {},
                       {});
}

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry);
  }
  return files;
}

std::uintmax_t bytes_under(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  for (const fs::path& file : files_under(folder)) bytes += fs::file_size(file);
  return bytes;
}

class Summarised : public BackendTest, public Folder {};

TEST_P(Summarised, EveryFrameCountsOnceAcrossFileBorders) {
  std::vector<float> all;
  for (int index = 0; index < 11; ++index) {
    add(index, noise(rate_hz, index + 1));
    std::ranges::copy(noise(rate_hz, index + 1), std::back_inserter(all));
  }
  const auto frames = reference_power(all, small, rate_hz);
  for (const Pool pool : {Pool::max, Pool::mean}) {
    Analysis analysis = small;
    analysis.pool = pool;
    const Levels levels = render(zoomed_out(open(), analysis, 1));
    for (int bin = 0; bin < small_bins; ++bin) {
      double power = 0;
      for (const auto& frame : frames) {
        power =
            pool == Pool::max ? std::max(power, frame[bin]) : power + frame[bin] / static_cast<double>(frames.size());
      }
      EXPECT_NEAR(levels.at(0, small_bins - 1 - bin), 10 * std::log10(power), 0.03) << bin;
    }
  }
}

TEST_P(Summarised, DamageThatReadingFindsLeavesNoClickInTheCache) {
  std::vector<std::int32_t> tone(30 * rate_hz);
  for (std::size_t n = 0; n < tone.size(); ++n) tone[n] = std::array{0, 16384, 0, -16384}.at(n % 4);
  std::string bytes = flac_bytes({.level = 0, .rate_hz = rate_hz}, tone);
  bytes[bytes.size() * 3 / 10] ^= 1;
  files.write(fs::path(timed_name("SM4", 0)).replace_extension("flac"), bytes);

  for (const char* time : {"as it is made", "from the cache"}) {
    const Levels levels = render(zoomed_out(open(), small, 10));
    for (int x = 1; x < 9; ++x) {
      EXPECT_NEAR(levels.at(x, 16), -6.02, 0.03) << time;
      EXPECT_LT(levels.at(x, 4), -100) << time;
    }
  }
}

TEST_P(Summarised, OneSampleInAMonthShowsAtItsLevel) {
  constexpr double day_s = 86400;
  constexpr int width = 300;
  std::mt19937 random(7);
  for (const int place : {0, rate_hz - 16, 16 * static_cast<int>(random() % 500)}) {
    for (int day = 0; day < 30; ++day) {
      add(day * day_s + 4000, std::vector<float>(rate_hz));
      add(day * day_s + 4002, std::vector<float>(rate_hz));
      std::vector<float> middle(rate_hz);
      if (day == 20) middle[place] = 0.5;
      add(day * day_s + 4001, middle);
    }
    const Input input = open();
    const auto row = render(zoomed_out(input, small, width)).row(10);
    EXPECT_NEAR(max_of(row), 20 * std::log10(2 * 0.5 / 32), 0.02) << place;  // Hann's weights add up to 32.
    EXPECT_NEAR(index_of_max(row) + 0.5, 20 * day_s / input.recording->duration_s() * width, 1) << place;
  }
}

TEST_P(Summarised, AFarFileReadsAsItDoesAlone) {
  add(0, noise(rate_hz));
  const auto last = add(365 * 86400, noise(2 * rate_hz, 5));
  PictureRequest alone = whole(Signal::of(open_input({last}).recording), small, 250, 33);
  alone.view.start_s = 0.5;
  alone.view.end_s = 1;
  PictureRequest far = alone;
  const Input input = open();
  far.signal = Signal::of(input.recording);
  far.summaries = input.summaries;
  far.view.start_s += 365 * 86400;
  far.view.end_s += 365 * 86400;
  EXPECT_LT(amplitude_error(render(far), render(alone)), 1e-5);
}

INSTANTIATE_TEST_SUITE_P(All, Summarised, all_paths, path_name);

class SummaryCache : public testing::Test, public Folder {
 protected:
  SummaryCache() {
    for (int index = 0; index < 6; ++index) add(20 * index, noise(20L * rate_hz, index + 1));
  }
  void TearDown() override { set_variable("HOPSCOPE_CACHE_MB", ""); }
  static std::vector<float> picture_of(const Input& input) {
    return Levels(Renderer().render(make_cpu_backend(), zoomed_out(input, small, 200))).db;
  }
};

TEST_F(SummaryCache, AChangedFileIsRedoneAlone) {
  EXPECT_EQ(summarise(open()), 6);
  EXPECT_LT(bytes_under(cache.folder()), bytes_under(files.folder()) / 50);
  EXPECT_EQ(summarise(open()), 0);

  const auto changed = add(40, noise(20L * rate_hz, 99));
  fs::last_write_time(changed, fs::last_write_time(changed) + std::chrono::seconds(5));
  EXPECT_EQ(summarise(open()), 1);
  const auto mended = picture_of(open());
  fs::remove_all(cache.folder());
  EXPECT_TRUE(mended == picture_of(open()));
}

TEST_F(SummaryCache, DamageIsNoticed) {
  const auto expected = picture_of(open());
  int count = 0;
  for (const fs::path& file : files_under(cache.folder())) {
    const auto size = fs::file_size(file);
    fs::resize_file(file, size / 2);
    if (++count % 2 == 0) fs::resize_file(file, size);  // Zeros, as after a power cut.
  }
  EXPECT_TRUE(picture_of(open()) == expected);
}

TEST_F(SummaryCache, AllWorksWithoutOneOrInATinyOne) {
  const auto expected = picture_of(open());
  InputSpec unwritable = spec();
  unwritable.timeline->cache = cache.write("a file", "") / "cache";
  EXPECT_TRUE(picture_of(open_any(unwritable)) == expected);

  fs::remove_all(cache.folder());
  set_variable("HOPSCOPE_CACHE_MB", "0.012");
  EXPECT_TRUE(picture_of(open()) == expected);
  EXPECT_LE(bytes_under(cache.folder()), 12'000);
}

/// Enough files for two sheets, and a few more.
class SummarySheets : public testing::Test, public Folder {
 protected:
  SummarySheets() {
    for (int index = 0; index < 140; ++index) add(index, noise(rate_hz, index + 1));
  }
  std::vector<float> picture(int width) const {
    return Levels(Renderer().render(make_cpu_backend(), zoomed_out(open(), small, width))).db;
  }
  /// Which tiles a new run finds missing for a view of everything in one pixel.
  std::vector<std::size_t> missing_tiles() const {
    const Input input = open();
    const std::int64_t length = input.recording->length();
    const Summary::Walk walk{.parts = {{0, length}},
                             .longest_samples = static_cast<double>(length),
                             .visit = [](std::size_t, Range, const PackedColumn&) {}};
    return input.summaries->of({{}, small})->walk(walk, {});
  }
};

TEST_F(SummarySheets, AWideViewNeedsNoFileOfTheirTiles) {
  const auto wide = picture(10);
  const auto close = picture(400);
  fs::remove_all(cache.folder());
  summarise(open());

  // A sheet has a header of 24 bytes and 64 columns.
  const std::size_t sheet_bytes = 24 + 64 * PackedColumns(small_bins).column_bytes();
  for (const fs::path& file : files_under(cache.folder())) {
    if (fs::file_size(file) != sheet_bytes) fs::remove(file);
  }
  EXPECT_EQ(missing_tiles().size(), 140 - 128);
  EXPECT_TRUE(picture(10) == wide);
  EXPECT_TRUE(picture(400) == close);
}

TEST_F(SummarySheets, AChangedFileShows) {
  const auto before = picture(10);
  const auto changed = add(70, samples_of(signal_of(sine(1000, -1, 1, rate_hz))));
  fs::last_write_time(changed, fs::last_write_time(changed) + std::chrono::seconds(5));
  const auto after = picture(10);
  EXPECT_FALSE(after == before);
  fs::remove_all(cache.folder());
  EXPECT_TRUE(picture(10) == after);
}

TEST_F(SummarySheets, AFileThatWasAwayIsNotStoredAsSilence) {
  const auto expected = picture(140);
  fs::remove_all(cache.folder());
  const Input input = open();
  const fs::path file = timeline_of(input)->segments().at(30).file.path;
  const Scratch elsewhere;
  fs::rename(file, elsewhere / "away.wav");
  summarise(input);
  fs::rename(elsewhere / "away.wav", file);
  EXPECT_TRUE(picture(140) == expected);
}

TEST(Daily, ARowHasItsDaysLevelsInTheBand) {
  const Folder folder;
  for (int day = 0; day < 3; ++day)
    folder.add(day * (86400 + 3600.0), samples_of(signal_of(sine(1000, -10.0 * (day + 1), 2, Folder::rate_hz))));
  const Input input = folder.open();
  const Backends cpu = make_cpu_backend();
  const DailyLevels levels =
      DailyLevels::of({input.summaries, {}, small, {0, input.recording->duration_s(), 900, 1100}, 24}, &cpu, {});
  ASSERT_EQ(levels.days, 3);
  for (int day = 0; day < 3; ++day) EXPECT_NEAR(levels.at(day, 5 + day), -10 * (day + 1), 0.1);
  EXPECT_EQ(std::ranges::count_if(levels.rows(3), [](float db) { return std::isnan(db); }), 3 * 23);
}

}  // namespace
}  // namespace hopscope::test
