#include <complex>
#include <cstring>

#include "tests/app/command_test.hpp"
#include "tests/support/csv.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/pairs.hpp"
#include "tests/support/wav.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class WholeTransform : public CommandTest {
 protected:
  /// B is half as loud, inverted and 100.25 samples later.
  void write_pair() {
    const auto a = chirps(96'000, 0, 1, 1);
    const auto b = chirps(96'000, 100.25, -0.5, 1);
    std::vector<float> frames;
    for (std::size_t n = 0; n < a.size(); ++n) frames.insert(frames.end(), {a[n], b[n]});
    scratch.write("a.wav", wav16(a));
    scratch.write("b.wav", wav16(b));
    scratch.write("both.wav", wav16(frames, 48000, 2));
  }

  std::vector<float> floats_in(const std::string& name) {
    constexpr std::size_t header_bytes = 128;
    const std::string bytes = scratch.read(name);
    std::vector<float> values((bytes.size() - header_bytes) / sizeof(float));
    std::memcpy(values.data(), bytes.data() + header_bytes, bytes.size() - header_bytes);
    return values;
  }

  void expect_refusal(const std::string& command, const char* words) { expect_error(command, 2, words); }
};

TEST_F(WholeTransform, ComplexValuesAreTheUnscaledDftOfEachWindowedFrame) {
  succeed("hopscope stft --sine 3000:-6.0206 --duration 0.1 --size 64 --hop 4 --no-center --values complex -o c.npy");
  EXPECT_THAT(scratch.read("c.npy"), HasSubstr("'<c8', 'fortran_order': False, 'shape': (1185, 33)"));
  // A sine of 0.5 on bin 4, times half the window's sum, turns by a quarter from frame to frame.
  const auto values = floats_in("c.npy");
  std::complex<float> wanted(0, -8);
  for (std::size_t frame = 0; frame < 8; ++frame, wanted *= std::complex<float>(0, 1))
    EXPECT_LT(std::abs(std::complex(values[66 * frame + 8], values[66 * frame + 9]) - wanted), 1e-4);
  expect_refusal("hopscope stft --sine 1k --values complex -o c.csv", ".npy");
  expect_refusal("hopscope stft --sine 1k --values complex --method multitaper -o c.npy", "--method");
}

TEST_F(WholeTransform, ResynthKeepsEveryChannelAndTakesOutAHum) {
  write_pair();
  succeed("hopscope resynth both.wav -o back.wav");
  for (const std::string channel : {"1", "2"})
    EXPECT_LT(json("hopscope compare both.wav back.wav --json --channel " + channel)["residual_db"], -110);

  succeed("hopscope resynth --sine 50:-6 --sine 2k:-30 --size 16384 --remove ::30:70 -o clean.flac");
  const auto figures = json("hopscope measure clean.flac --time 1:9 --json")[0];
  EXPECT_NEAR(figures["rms_db"], -33.01, 0.05);

  expect_refusal("hopscope resynth a.wav --size 256 --hop 512 -o x.wav", "50.2 % of the samples");
  expect_refusal("hopscope resynth a.wav --remove 1:2 -o x.wav", "START:END:LOW:HIGH");
  expect_refusal("hopscope resynth a.wav --keep 5::: -o x.wav", "outside the signal");
  EXPECT_NE(shell("hopscope resynth a.wav -o a.wav").status, 0);
  EXPECT_FALSE(std::filesystem::exists(scratch / "x.wav"));
}

TEST_F(WholeTransform, CompareTakesTwoFilesTwoChannelsOrATimeline) {
  write_pair();
  for (const int start_s : {0, 60}) scratch.write("site/" + timed_name("A", start_s), scratch.read("both.wav"));
  for (const std::string inputs : {"a.wav b.wav", "both.wav", "site --timeline"}) {
    const auto found = json("hopscope compare " + inputs + " --json");
    EXPECT_NEAR(found["delay_s"].get<double>() * 48000, 100.25, 0.01) << inputs;
    EXPECT_NEAR(found["gain_db"], -6.02, 0.02);
    EXPECT_EQ(found["inverted"], true);
  }

  succeed("hopscope compare a.wav b.wav --align --size 256 --freq 3k:15k -o t.csv");
  for (const auto& row : csv_rows(scratch.read("t.csv"))) {
    EXPECT_NEAR(std::stod(row.at("gain_db")), -6.02, 0.02);
    EXPECT_NEAR(std::abs(std::stod(row.at("phase_deg"))), 180, 0.2);
    EXPECT_GT(std::stod(row.at("coherence")), 0.999);
  }
  succeed("hopscope compare both.wav -o t.svg");
  EXPECT_THAT(scratch.read("t.svg"), HasSubstr("Coherence"));
}

TEST_F(WholeTransform, PairsThatCannotBeComparedSayWhy) {
  write_pair();
  succeed("hopscope synth --noise -20 -o noise.wav && hopscope synth --noise -20 --rate 44100 -o slow.wav");
  const auto unrelated = shell("hopscope compare a.wav noise.wav --json");
  EXPECT_THAT(unrelated.out, HasSubstr("\"delay_s\": null"));
  EXPECT_THAT(unrelated.err, HasSubstr("no sound in common"));
  expect_refusal("hopscope render a.wav --minus noise.wav --align -o x.png", "no sound in common");
  expect_refusal("hopscope compare a.wav slow.wav", "44100 Hz");
  expect_refusal("hopscope compare a.wav b.wav --time 1:1.0001", "at least 32 samples");
  scratch.write("site/" + timed_name("A", 0), scratch.read("a.wav"));
  expect_refusal("hopscope render site --timeline --layout daily --color-by phase -o x.png", "--color-by");
  expect_refusal("hopscope compare a.wav", "only one channel");
  expect_refusal("hopscope render a.wav --color-by balance -o x.png", "needs two channels");
  expect_refusal("hopscope render a.wav --color-by phase --method reassigned -o x.png", "has no phase");
  expect_refusal("hopscope render a.wav --color-by phase --minus b.wav -o x.png", "of one alone");
}

TEST_F(WholeTransform, AnAlignedDifferenceShowsOnlyWhatReallyDiffers) {
  write_pair();
  succeed("hopscope render b.wav --minus a.wav --align --time 0.2:1.8 --freq 3k:15k --width 20 --height 10 -o d.npy");
  auto differences = floats_in("d.npy");
  for (float& db : differences) db = std::abs(db);
  std::ranges::sort(differences);
  EXPECT_LT(differences.at(differences.size() * 3 / 4), 0.05);
}

TEST_F(WholeTransform, TwoFilesHaveTheHuesOfTheSameTwoAsChannelsWhateverTheCalibration) {
  write_pair();
  for (const std::string hue : {"balance", "phase-difference", "coherence"}) {
    const std::string options = " --color-by " + hue + " --freq 3k:15k --width 20 --height 10";
    succeed("hopscope render both.wav --channel 2 -o channels.npy" + options);
    succeed("hopscope render b.wav --minus a.wav --calibration 94 -o files.npy" + options);
    EXPECT_EQ(floats_in("files.npy"), floats_in("channels.npy")) << hue;
  }
  succeed(
      "hopscope render b.wav --minus a.wav --align --color-by coherence --time 0.2:1.8 --freq 3k:15k --width 5 "
      "--height 10 -o c.npy");
  EXPECT_GT(std::ranges::min(floats_in("c.npy")), 0.99);
  EXPECT_EQ(json("hopscope compare a.wav b.wav --calibration 94 --json"), json("hopscope compare both.wav --json"));
}

TEST_F(WholeTransform, AGeneratedToneFoldsBackOnlyWhenAskedTo) {
  expect_refusal("hopscope measure --sine 5k --rate 8k", "--alias");
  EXPECT_NEAR(json("hopscope measure --sine 5k --rate 8k --alias --json")[0]["peak_hz"], 3000, 0.01);
}

}  // namespace
}  // namespace hopscope::test
