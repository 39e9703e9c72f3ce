// The files that make_recorder_cases.py writes, and others like them.

#include <fmt/core.h>

#include "tests/app/command_test.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class Recorders : public CommandTest {
 protected:
  void SetUp() override {
    static const Scratch cases;
    static const int status = std::system(
        ("python3 '" HOPSCOPE_SOURCE_DIR "/tests/engine/audio/make_recorder_cases.py' " + cases.folder().string())
            .c_str());
    ASSERT_EQ(status, 0);
    std::filesystem::copy(cases.folder(), scratch.folder());
  }

  nlohmann::json info(const std::string& words) const { return json("hopscope info --json " + words); }
  double measured(const std::string& words, const char* field) const {
    return json("hopscope measure --json " + words)[0][field];
  }
  double burst_s(const std::string& file) const {
    return measured(file + " --size 512 --hop 8 --freq 2500:3500", "peak_s");
  }
  /// Without the header and the zeros that end numbers.
  std::string rows(const std::string& words) const {
    return succeed("hopscope labels " + words +
                   R"( -o o.csv && tail -n +2 o.csv | cut -d, -f1-6 | sed -E 's/\.?0+,/,/g; s/^,/0,/')");
  }
};

TEST_F(Recorders, TimeExpansionIsUndoneAndFractionalRatesAreKept) {
  EXPECT_NEAR(measured("bat_te10.wav", "peak_hz"), 45000, 0.1);
  EXPECT_EQ(info("bat_te10.wav")["duration"], 0.1);
  EXPECT_EQ(info("bat_te10.wav")["time_expansion"], 10);
  EXPECT_NEAR(measured("bat_te10.wav --time-expansion 1", "peak_hz"), 4500, 0.1);
  EXPECT_THAT(succeed("hopscope render bat_te10.wav -o a.svg && cat a.svg"), HasSubstr("10× time expansion undone"));
  scratch.write("undone.wav",
                riff(format_chunk(384000, 1, 16) + chunk("data", "abcd") + chunk("guan", "TE: 2\nSamplerate: 384000")));
  EXPECT_EQ(info("undone.wav")["sample_rate"].dump(), "384000");

  EXPECT_NEAR(measured("rate_2.5hz.aiff", "peak_hz"), 1, 1e-4);
  EXPECT_EQ(info("rate_2.5hz.aiff")["duration"], 3200);
}

TEST_F(Recorders, WhatFollowsAGapKeepsItsTime) {
  succeed("head -c -12 hole_512.flac > cut.flac");
  for (const auto& [file, expected_s] : {std::pair{"20240601_220000T.WAV", 3.0},
                                         {"audio_starts_late.mp4", 3.0},
                                         {"timestamp_gap.mkv", 3.0},
                                         {"hole_512.flac", 3.5},
                                         {"cut.flac", 3.5},
                                         {"hole_512.ogg", 3.5}}) {
    EXPECT_NEAR(burst_s(file), expected_s, 0.001) << file;
    EXPECT_EQ(info(file)["gaps"].size(), 1U) << file;
  }
  for (const char* file : {"20240601_220000T.WAV", "hole_512.flac", "hole_512.ogg"})
    EXPECT_EQ(info(file)["duration"], 4) << file;
  EXPECT_THAT(info("hole_512.flac")["warnings"].dump(), HasSubstr("damaged"));
  EXPECT_EQ(info("duty_cycle.x.wav")["gaps"].dump(), R"([{"end_s":300.0,"start_s":1.0}])");
}

TEST_F(Recorders, GapsSurviveArchivingAndDamage) {
  succeed("ffmpeg -v error -i 20240601_220000T.WAV 20240601_220000T.flac");
  EXPECT_NEAR(burst_s("20240601_220000T.flac"), 3, 0.001);

  // As `flac --keep-foreign-metadata` stores a WAV file's chunk: in a block after the first.
  succeed("ffmpeg -v error -i duty_cycle.x.wav plain.flac");
  const std::string wav = scratch.read("duty_cycle.x.wav");
  const std::string block = "riff" + wav.substr(wav.find("harp"), wav.find("data") - wav.find("harp"));
  scratch.write("duty_cycle.x.flac",
                scratch.read("plain.flac").insert(42, '\2' + to_big_endian(block.size(), 3) + block));
  for (const char* file : {"duty_cycle.x.flac", "version_2.x.wav"})
    EXPECT_EQ(info(file)["gaps"].dump(), R"([{"end_s":300.0,"start_s":1.0}])") << file;

  succeed("ffmpeg -v error -i timestamp_gap.mkv -c:a mp2 dropout.ts");
  EXPECT_NEAR(burst_s("dropout.ts"), 3, 0.04);

  succeed("ffmpeg -v error -i 20240601_220000T.WAV -af adelay=2000 -b:a 128k whole.mp3");
  scratch.write("damaged.mp3", scratch.read("whole.mp3").replace(10'000, 8000, 8000, '\0'));
  EXPECT_NEAR(burst_s("damaged.mp3"), burst_s("whole.mp3"), 0.001);
  EXPECT_EQ(info("damaged.mp3")["gaps"].size(), 1);
}

TEST_F(Recorders, ClippingIsJudgedByTheFilesOwnFullScale) {
  const auto clipped_in = [&](int bits, std::int64_t top) {
    std::string samples;
    for (int n = 0; n < 4000; ++n)
      samples += to_little_endian((n % 40 < 4 ? top : 0) + (bits == 8 ? 128 : 0), bits / 8);
    scratch.write("peaks.wav", riff(format_chunk(8000, 1, bits) + chunk("data", samples)));
    return measured("peaks.wav", "clipped_samples");
  };
  for (const int bits : {8, 16, 24}) {
    EXPECT_EQ(clipped_in(bits, (1 << (bits - 1)) - 1), 400) << bits;
    EXPECT_EQ(clipped_in(bits, (1 << (bits - 1)) - 3), 0) << bits;
  }
  expect_error("hopscope synth --sine 1000:0 --sine 1100:0 -o loud.flac", 1, "full scale");
}

TEST_F(Recorders, AGapIsNeitherSilenceNorAClick) {
  EXPECT_NEAR(measured("duty_cycle.x.wav", "band_dbfs"), -6.02, 0.01);
  expect_error("hopscope measure duty_cycle.x.wav --time 10:20", 2, "Nothing was recorded from 10 to 20 s");
  succeed("hopscope render duty_cycle.x.wav --size 500 --time 0.5:1.5 --freq 2000:5000 --width 10 --height 1 -o a.npy");
  for (int x = 0; x < 10; ++x) {
    const float db = array("a.npy").values.at(x);
    EXPECT_TRUE(x < 5 ? db < -80 : std::isnan(db)) << x << ": " << db;
  }
  EXPECT_THAT(succeed("hopscope render duty_cycle.x.wav -o a.svg && cat a.svg"), HasSubstr("no recording"));
}

TEST_F(Recorders, StartTimesAreFoundOrGivenOrMissed) {
  for (const auto& [words, expected] :
       {std::pair{"daw_export.wav", R"(["2024-06-01T15:30:00",null,"bext"])"},
        {"audiomoth_comment.wav", R"(["2024-06-01T05:00:00","+00:00","audiomoth"])"},
        {"wamd_only.wav", R"(["2024-06-01T05:00:00","+01:00","wamd"])"},
        {"duty_cycle.x.wav", R"(["2024-06-01T12:00:00",null,"harp"])"},
        {"tagged.flac", R"(["2021-03-04T05:06:07.5","+10:00","flac"])"},
        {"wamd_only.wav --start-time '2020-02-03 04:05-0330'", R"(["2020-02-03T04:05:00","-03:30","user"])"},
        {"cues.wav", "[null,null,null]"}}) {
    succeed(
        "test -e tagged.flac || ffmpeg -v error -i cues.wav -metadata RecordingStart=2021-03-04T05:06:07.5+1000 "
        "tagged.flac");
    const auto fields = info(words);
    EXPECT_EQ((nlohmann::json{fields["start_time"], fields["utc_offset"], fields["start_time_source"]}).dump(),
              expected);
  }
  expect_error("hopscope render cues.wav --clock -o a.png", 0, "has no start time");
  expect_error("hopscope info cues.wav --start-time 2024-02-30T00:00", 2, "--start-time needs a date and time");
}

TEST_F(Recorders, TracksMarkersAndCameraFilesAreReached) {
  expect_error("hopscope measure two_tracks.mkv", 0, "2 audio tracks");
  EXPECT_NEAR(measured("two_tracks.mkv --audio-track 2", "peak_hz"), 5000, 0.1);
  expect_error("hopscope info two_tracks.mkv --audio-track 3", 2, "the file has 2 audio tracks");
  EXPECT_EQ(rows("cues.wav"), "0.25,0.25,,,1,point\n0.5,0.75,,,1,region\n");
  EXPECT_NEAR(burst_s("camera.mxf"), 0.5, 0.001);
  EXPECT_EQ(succeed("mkdir in && mv camera.mxf in && hopscope render in -o 'out/{name}.npy' && ls out"),
            "camera.npy\n");
}

TEST_F(Recorders, OtherToolsTablesConvert) {
  for (const auto& [words, expected] :
       {std::pair{"combined.csv --recording b.wav", "3,6,,,1,Tawny Owl\n"},
        {"combined.csv --recording c.wav", ""},
        {"same_name.txt --recording /survey/south/20240601_050000.wav", "3,6,,,1,Tawny Owl\n"},
        {"kaleidoscope.csv", "1.5,2,,,1,PIPPIP\n"},
        {"sv_notes.csv --columns start_s,value,duration_s", "0.5,0.75,,,1,\n1,1.5,,,1,\n"},
        {"sv_regions.csv", "0.5,0.75,,,1,a\n1,1.5,,,1,b\n"},
        {"sv_boxes.csv", "0.5,1.5,2000,4000,1,wren\n"},
        {"start_seconds.csv", "0.5,0.75,,,1,call\n"},
        {"milliseconds.csv", "1.5,2.5,2000,4500,1,a\n"},
        {"chords.lab", "0,2.5,,,1,N\n2.5,4,,,1,E:min\n"}}) {
    EXPECT_EQ(rows(words), expected) << words;
  }
  expect_error("hopscope labels sv_notes.csv -o o.csv", 1, "columns are ambiguous");
}

TEST_F(Recorders, TheFirstReleasesLabelsStayOnTheirSounds) {
  // Where that release showed the burst.
  for (const auto& [file, old_s, true_s] : {std::tuple{"20240601_220000T.WAV", 1.0053, 3.0},
                                            {"audio_starts_late.mp4", 1.0213, 3.0},
                                            {"timestamp_gap.mkv", 2.0187, 3.0},
                                            {"hole_512.ogg", 3.052, 3.5},
                                            {"hole_512.flac", 3.5, 3.5}}) {
    const std::string labels = std::string(file) + ".hopscope-labels.json";
    scratch.write(labels, fmt::format(R"({{"version": 1, "labels": [{{"start_s": {}, "end_s": {}}}]}})", old_s - 0.1,
                                      old_s + 0.1));
    EXPECT_NEAR(measured(std::string(file) + " --labels " + labels, "start_s"), true_s - 0.1, 0.003) << file;
  }
  scratch.write("bat_te10.wav.hopscope-labels.json",
                R"({"version": 1, "labels": [{"start_s": 0.5, "end_s": 1, "low_hz": 4000, "high_hz": 5000}]})");
  EXPECT_EQ(rows("bat_te10.wav.hopscope-labels.json"), "0.05,0.1,40000,50000,1,\n");
}

TEST_F(Recorders, WritingNamesWhatAFormatCannotHoldAndGivesFloatsAWholeHeader) {
  expect_error("hopscope synth --sine 1000 --rate 96001 -o a.flac", 1, "not 96001 Hz; use .wav");
  succeed("hopscope synth --sine 1000:-6 --duration 1 -o a.wav");
  EXPECT_EQ(little_endian(scratch.read("a.wav"), 16, 4), 18U);
  EXPECT_EQ(succeed("ffprobe -v warning -show_entries stream=duration_ts,sample_fmt -of csv a.wav 2>&1"),
            "stream,flt,48000\n");
}

}  // namespace
}  // namespace hopscope::test
