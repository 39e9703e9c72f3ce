// A file has one set of facts, however it is opened.

#include <random>

#include "engine/cpu/cpu_backend.hpp"
#include "engine/levels/band_levels.hpp"
#include "engine/measure/sound_figures.hpp"
#include "engine/settings/notes.hpp"
#include "engine/source/origin.hpp"
#include "engine/source/splice.hpp"
#include "engine/timeline/places.hpp"
#include "tests/engine/timeline/folder_test.hpp"
#include "tests/support/flac.hpp"

namespace hopscope::test {
namespace {
namespace fs = std::filesystem;

class Facts : public testing::Test, public Folder {
 protected:
  static std::string start_of(const fs::path& path) {
    const auto start = open_any({path}).info.start;
    return start ? start->text() + start->offset_text() : "";
  }

  static void update_notes(const fs::path& subject, const SettingWords& changes) {
    for (const auto& [name, text] : changes) change_notes_file(notes_path(subject), {{name, {text}}}, std::nullopt);
  }

  /// What a table says of this part of an input.
  struct Row {
    std::string time;
    std::string unit;
    double duration_s = 0;
    double level_db = 0;
    double peak_hz = 0;
  };
  Row row_of(const Input& input, double start_s, double end_s) const {
    const SoundFigures figures = measure_sound(*cpu, Signal::of(input.recording), {.size = 256, .hop = 64},
                                               {start_s, end_s, 0, 1e9}, input.calibrations());
    const StartTime time = moment_of(input, start_s).value();
    return {time.text() + time.offset_text(), level_unit_of(figures.calibration, ""), end_s - start_s,
            figures.rms_db + offset_db_of(figures.calibration), figures.peak.hz};
  }

  std::shared_ptr<Backend> cpu = make_cpu_backend();
};

TEST_F(Facts, AFileReadsTheSameAloneOnATimelineAndWithGapsClosed) {
  for (unsigned seed = 0; seed < 25; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto maybe = [&](int one_in) { return random() % one_in == 0; };
    const auto number = [&](int low, int high) {
      return std::to_string(low + static_cast<int>(random() % (high - low)));
    };
    const fs::path site = files / (std::to_string(seed) + "/site");

    std::vector<fs::path> paths;
    for (int index = 0; index < 6; ++index) {
      const auto samples = samples_of(signal_of(sine(500 + 300 * index, -6 - 3 * index, 1, rate_hz)));
      paths.push_back(files.write(fmt::format("{}/site/day{}/{}", seed, index / 2, timed_name("SM4", 5000 * index)),
                                  wav16(samples, rate_hz)));
      if (maybe(3)) update_notes(paths.back(), {{"calibration", number(80, 120)}});
      if (maybe(3)) update_notes(paths.back(), {{"clock-offset", number(-900, 900)}});
      if (maybe(4)) update_notes(paths.back().parent_path(), {{"sensitivity", number(-180, -160)}});
      if (maybe(4)) update_notes(paths.back().parent_path(), {{"clock-offset", number(-900, 900)}});
    }
    if (maybe(2)) update_notes(site, {{"calibration", "94"}, {"response", "500:0,2000:-6"}});
    if (maybe(2)) update_notes(site.parent_path(), {{"utc-offset", "+02:00"}, {"clock-offset", "60"}});
    if (maybe(3)) update_notes(site, {{"time-expansion", "10"}});

    for (const bool closes_gaps : {false, true}) {
      InputSpec whole = InputSpec::of({site});
      whole.timeline->cache = cache.folder();
      whole.timeline->closes_gaps = closes_gaps;
      const Input input = open_any(whole);
      const Timeline& timeline = *timeline_of(input);
      ASSERT_EQ(timeline.segments().size(), paths.size());

      for (std::size_t index = 0; index < paths.size(); ++index) {
        const Input alone = open_any({paths[index]});
        const Row expected = row_of(alone, 0, alone.recording->duration_s());
        const Row found = row_of(input, timeline.start_s(index), timeline.end_s(index));
        EXPECT_EQ(found.time, expected.time);
        EXPECT_EQ(found.unit, expected.unit);
        EXPECT_NEAR(found.duration_s, expected.duration_s, 1e-9);
        EXPECT_NEAR(found.level_db, expected.level_db, 1e-3);
        EXPECT_NEAR(found.peak_hz, expected.peak_hz, 1e-3 * expected.peak_hz);
      }
    }
  }
}

TEST_F(Facts, TheNearestNoteWinsOptionByOption) {
  const fs::path file = files.write("a/b/" + timed_name("SM4", 0), wav16(noise(100), rate_hz));
  update_notes(files / "a",
               {{"clock-offset", "60"}, {"utc-offset", "-05:00"}, {"sensitivity", "-170"}, {"gain", "20"}});
  EXPECT_EQ(start_of(file), "2024-06-01T05:01:00-05:00");
  update_notes(files / "a/b", {{"clock-offset", "-1.5"}, {"calibration", "90"}});
  EXPECT_EQ(start_of(file), "2024-06-01T04:59:58.5-05:00");
  EXPECT_EQ(open_any({file}).spec.calibration->offset_db, 90) << "A calibration counts as one option.";
}

TEST_F(Facts, AClockCorrectionDoesNotDependOnTheFirstFile) {
  const fs::path first = add(0, noise(100));
  const fs::path second = add(600, noise(100));
  update_notes(files.folder(), {{"clock-offset", "3600"}});
  EXPECT_EQ(open().info.start->text(), "2024-06-01T06:00:00");
  fs::remove(first);
  EXPECT_EQ(open().info.start->text(), "2024-06-01T06:10:00");
  EXPECT_EQ(start_of(second), "2024-06-01T06:10:00");
}

TEST_F(Facts, AFoldersStartTimeStandsForAnOffset) {
  add(0, noise(100));
  const fs::path second = add(600, noise(100));
  update_notes(files.folder(), {{"start-time", "2024-06-01T07:00:00"}});
  EXPECT_EQ(start_of(second), "2024-06-01T07:10:00");
}

TEST_F(Facts, ClocksWithAndWithoutAZoneAreNotMixed) {
  files.write("20240601_050000_+0000.wav", wav16(noise(100), rate_hz));
  files.write("20240601_080000.wav", wav16(noise(100, 2), rate_hz));
  EXPECT_EQ(open_timelines(spec()).size(), 2);

  update_notes(files.folder(), {{"utc-offset", "+02:00"}});
  ASSERT_EQ(open_timelines(spec()).size(), 1);
  EXPECT_EQ(timeline_of(open())->start_s(1), 3600);
}

TEST_F(Facts, NotesThatCannotBeUsedAreFailures) {
  const fs::path file = add(0, noise(100));
  files.write(notes_path(file).filename().string(), R"({"version": 1, "options": {"calibraton": "94"}})");
  EXPECT_THAT(open_any({file}).failures, testing::Contains(testing::HasSubstr("calibraton")));
}

/// Only says that it is another recording at half the amplitude.
class Halved final : public Recording {
 public:
  explicit Halved(std::shared_ptr<const Recording> inner)
      : Recording(inner->rate_hz(), inner->channels()), inner_(std::move(inner)) {}
  std::int64_t length() const override { return inner_->length(); }
  void read(Range /*range*/, float* /*out*/) const override { ADD_FAILURE() << "It was read."; }
  bool list_parts(SampleRange samples, std::vector<Origin>& parts) const override {
    parts.push_back({.samples = samples, .source = inner_, .first = samples.begin, .gain = 0.5});
    return true;
  }

 private:
  std::shared_ptr<const Recording> inner_;
};

/// A GPU builds its samples from these, and never calls `read`.
TEST_F(Facts, TheOriginsOfASpliceOfATimelineGiveItsSamples) {
  const FlacRecipe recipe{.channels = 2, .rate_hz = rate_hz};
  for (const int place : {0, 1, 3}) {
    const fs::path name = fs::path(timed_name("SM4", place)).replace_extension("flac");
    files.write(name, flac_bytes(recipe, varied_pcm(recipe, 2 * rate_hz, 9 * place)));
    files.write(
        notes_path(name),
        fmt::format(R"({{"version": 1, "options": {{"calibration": "{}", "time-expansion": "2"}}}})", 94 + place));
  }
  const Signal second = Signal::of(open().recording, Channel::numbered(2));
  const Signal spliced = splice(second, {{{-50, 20'000}, 10}, {{15'000, 70'000}, 21'000}}, 80'000);

  std::vector<float> rebuilt(spliced.length);
  for (const Origin& origin : origins_of(spliced, {0, spliced.length})) {
    ASSERT_TRUE(origin.source && origin.source->flac());
    const auto own = std::span(rebuilt).subspan(origin.samples.begin, origin.samples.size());
    Signal::of(origin.source, origin.channel.value()).read(origin.in_source(), own.data());
    for (float& sample : own) sample *= origin.gain;
  }
  EXPECT_TRUE(rebuilt == samples_of(spliced));

  // A part that is made of parts, as a file with gaps of its own is, passes its gain on to them.
  const std::vector<Origin> of_first_file = origins_of(second, {0, 100});
  const auto halved = std::make_shared<Halved>(second.recording);
  EXPECT_EQ(origins_of(Signal::of(halved), {0, 100}).at(0).gain, of_first_file.at(0).gain / 2);
}

}  // namespace
}  // namespace hopscope::test
