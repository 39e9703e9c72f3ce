#include "tests/app/command_test.hpp"
#include "tests/support/reference.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;
using Numbers = CommandTest;

TEST_F(Numbers, TheClassicStftHasItsShapeAndValues) {
  succeed(
      "hopscope stft --sine 1000 --rate 8000 --duration 25 --window blackman --symmetric --no-center --size 512 --hop "
      "16 -o s.npy");
  const Array result = array("s.npy");
  ASSERT_EQ(result.shape, "(12469, 257)");
  ASSERT_EQ(result.values.size(), 12469 * 257);
  const auto expected = reference_power(samples_of(signal_of(sine(1000, 0, 0.064, 8000))),
                                        {{WindowType::blackman, 0, true}, 512, 16, 0, false}, 8000);
  for (int bin = 60; bin < 69; ++bin)
    EXPECT_NEAR(result.values[12468 * 257 + bin], 10 * std::log10(expected[0][bin]), 0.05);
}

TEST_F(Numbers, CsvHasHeadersWithUnits) {
  succeed(
      "hopscope stft --sine 2000:-6 --rate 8000 --duration 1 --size 1ms --overlap 50% --time 0.5:0.5005 --freq "
      "2000:3000 -o s.csv");
  EXPECT_EQ(scratch.read("s.csv"),
            "time (s),2000 Hz (dBFS),3000 Hz (dBFS)\n0.5,-6.000,-12.021\n0.5005,-6.000,-12.021\n");
}

TEST_F(Numbers, SynthInfoAndStandardInputAgree) {
  succeed("hopscope synth --sine 440:-3 --rate 22050 --duration 2 -o a.wav");
  for (const char* line : {"hopscope info a.wav --json", "cat a.wav | hopscope info - --json"}) {
    const auto info = json(line);
    EXPECT_EQ(info["format"], "WAV");
    EXPECT_EQ(info["sample_rate"], 22050);
    EXPECT_EQ(info["channels"], 1);
    EXPECT_EQ(info["frames"], 44100);
    EXPECT_EQ(info["duration"], 2);
    EXPECT_TRUE(info["warnings"].empty());
  }
  scratch.write("bare", pcm_bytes(samples_of(signal_of(sine(3000, -6))), 24));
  EXPECT_NEAR(json("hopscope measure - --raw-format s24le --rate 24000 --json < bare")[0]["peak_hz"].get<double>(),
              1500, 0.01);
}

TEST_F(Numbers, MeasureGivesEachLabelItsRow) {
  const std::string input = "hopscope measure --sine 1000.37:-6.02 --sine 5000:-20 ";
  const auto box = json(input + "--time 1:2 --freq 500:2000 --json")[0];
  EXPECT_NEAR(box["peak_hz"].get<double>(), 1000.37, 0.005);
  EXPECT_NEAR(box["peak_dbfs"].get<double>(), -6.02, 0.005);
  scratch.write("l.txt", "1\t2\tlow\n3\t4\thigh\n\\\t4000\t-1\n11\t12\tlate\n");
  const Outcome outcome = shell(input + "--labels l.txt --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("Label 3 ('late') of 'l.txt' starts at 11 s, outside the signal"));
  const auto rows = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(rows[1]["label"], "high");
  EXPECT_EQ(rows[1]["high_hz"], 24000);
  EXPECT_NEAR(rows[1]["band_dbfs"].get<double>(), -20, 0.01);
  succeed(
      "hopscope labels l.txt -o r.txt --format raven && hopscope labels r.txt -o c.csv --format csv && hopscope labels "
      "c.csv -o a.txt --format audacity");
  EXPECT_THAT(scratch.read("a.txt"), HasSubstr("3.000000\t4.000000\thigh\n\\\t4000.000000\t-1.000000\n"));
}

TEST_F(Numbers, AStoredLabelOnNoChannelIsRefusedWithItsPlace) {
  scratch.write("a.wav", wav16(noise(96000), 48000, 2));
  for (const std::string channel : {"0", "-3", "-4", "3", "300"}) {
    scratch.write("l.json", R"({"version": 1, "labels": [{"start_s": 0, "end_s": 1, "channel": 2},
                                {"start_s": 0, "end_s": 1, "text": "x", "channel": )" +
                                channel + "}]}");
    const Outcome outcome = shell("hopscope measure a.wav --labels l.json --json");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                testing::HasSubstr("Label 2 ('x') of 'l.json' is on channel " + channel + ", which does not exist"));
    EXPECT_EQ(nlohmann::json::parse(outcome.out).size(), 1);
  }
}

TEST_F(Numbers, CompletionGetsItsWordsFromTheProgram) {
  const std::string complete =
      "bash -c 'source " HOPSCOPE_SOURCE_DIR "/resources/desktop/hopscope.bash; COMP_WORDS=(hopscope render ";
  const std::string print = "); COMP_CWORD=3; _hopscope hopscope; echo ${COMPREPLY[*]}'";
  EXPECT_EQ(succeed(complete + "--method mu" + print), "multitaper multires\n");
  EXPECT_EQ(succeed(complete + "--raw --waveform-b" + print), "--waveform-band\n");
}

TEST_F(Numbers, AHeaderlessFileIsToldWhichFlagsItNeeds) {
  scratch.write("bare", pcm_bytes(noise(1000)));
  expect_error("hopscope info bare", 1,
               "no audio header; for headerless samples give --raw-format, --rate and --channels.");
}

TEST_F(Numbers, EveryErrorIsOneSentenceWithItsStatus) {
  tone_file("a.wav");
  for (const char* command : {"", "info", "measure", "render -o x.png", "stft -o x.npy"}) {
    expect_error(std::string("hopscope ") + command + " missing.wav", 1, "'missing.wav': no such file");
  }
  for (const auto& [options, words] :
       std::vector<std::pair<std::string, std::string>>{{"--size 4", "--size"},
                                                        {"--size 2000000", "1048576"},
                                                        {"--hop 0", "--hop"},
                                                        {"--window nope", "blackman"},
                                                        {"--frobnicate", "--frobnicate"},
                                                        {"--size", "--size needs a value"},
                                                        {"--fft-size 100", "--fft-size"},
                                                        {"--time 2:1", "--time"},
                                                        {"--time 5:6", "outside the signal"},
                                                        {"--channel 2", "1 channel"},
                                                        {"--db 0:-90", "--db"},
                                                        {"--hop 1 --overlap 50%", "--overlap"},
                                                        {"--width 40000", "32768"},
                                                        {"--width 30000 --height 30000", "limits"},
                                                        {"--width 50", "no room"},
                                                        {"--sine 440", "not both"},
                                                        {"--preset owls", "birds"},
                                                        {"--sweep rate=1", "--sweep"},
                                                        {"--method reassigned --unit psd", "no density"}}) {
    expect_error("hopscope render a.wav -o x.png " + options, 2, words);
  }
  expect_error("hopscope render a.wav", 2, "-o OUT");
  expect_error("hopscope render a.wav -o x.gif", 2, ".png");
  expect_error("hopscope render --sine 1 --duration 3600 --size 1048576 --hop 1 -o x.png", 2, "the limit");
  expect_error("hopscope stft a.wav --method reassigned -o x.npy", 2, "no table");
  expect_error("hopscope render a.wav -o nowhere/x.png", 1, "folder does not exist");
  expect_error("hopscope info .", 1, "folder");
  expect_error("hopscope a.wav", 1, "no display");
  expect_error("QT_QPA_PLATFORM=xcb hopscope a.wav", 1, "no display");
  expect_error("QT_QPA_PLATFORM=xcb DISPLAY=nonsense hopscope a.wav", 1, "could not connect to display nonsense");
  expect_error("CUDA_VISIBLE_DEVICES=-1 hopscope render a.wav --backend cuda -o x.png", 1,
               "--backend cuda cannot run: ");
  expect_error("ln a.wav a.png && hopscope render a.wav -o a.png", 1, "also an input");
  EXPECT_EQ(scratch.count(), 2);
}

TEST_F(Numbers, AFullDiskKeepsTheOlderFile) {
  for (const auto& [command, name] : {std::pair{"render", "x.png"},
                                      {"render", "x.pdf"},
                                      {"stft", "x.csv"},
                                      {"synth", "x.wav"},
                                      {"synth", "x.flac"}}) {
    scratch.write(name, "older");
    expect_error(std::string("ulimit -f 100; hopscope ") + command + " --noise -20 -o " + name, 1, "too large");
    EXPECT_EQ(scratch.read(name), "older");
  }
  EXPECT_EQ(scratch.count(), 5);
}

TEST_F(Numbers, WithoutFfmpegTheMessageSaysWhatToInstall) {
  scratch.write("a.m4a", std::string("\0\0\0\x18", 4) + "ftypM4A " + std::string(100, 'x'));
  expect_error("PATH=${PATH%%:*} hopscope info a.m4a", 1, "install ffmpeg");
}

TEST_F(Numbers, HelpVersionBackendsAndTiming) {
  EXPECT_EQ(succeed("hopscope --version"), "hopscope " HOPSCOPE_VERSION "\n");
  EXPECT_THAT(succeed("hopscope --help"), HasSubstr("--screenshot"));
  EXPECT_THAT(succeed("hopscope render --help"), HasSubstr("--every"));
  EXPECT_EQ(json("hopscope backends --json")[0]["usable"], true);
  EXPECT_THAT(shell("hopscope render --sine 1 --timing -o x.npy").err,
              testing::AllOf(HasSubstr("path: cpu"), HasSubstr("analyse: ")));
}

}  // namespace
}  // namespace hopscope::test
