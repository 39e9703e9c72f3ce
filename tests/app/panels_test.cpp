#include "tests/app/command_test.hpp"

namespace hopscope::test {
namespace {

using FigureOfPanels = CommandTest;

TEST_F(FigureOfPanels, EachPanelIsThePictureThatRenderMakesOfIt) {
  tone_file("a.wav");
  succeed("hopscope synth --chirp 100:3000 --rate 8000 --duration 2 -o b.flac");
  succeed(
      "hopscope figure --window blackman --arrange column --panel a.wav --size 256 --panel b.flac --size 64 --time "
      "0.5:1 "
      "--width 200 --height 160 -o both.npy");
  succeed("hopscope render a.wav --window blackman --size 256 --width 200 --height 80 -o a.npy");
  succeed("hopscope render b.flac --window blackman --size 64 --time 0.5:1 --width 200 --height 80 -o b.npy");
  std::vector<float> stacked = array("a.npy").values;
  std::ranges::copy(array("b.npy").values, std::back_inserter(stacked));
  EXPECT_EQ(array("both.npy").values, stacked);
}

TEST_F(FigureOfPanels, WordsStayTextBehindTheirLetter) {
  tone_file("a.wav");
  succeed("hopscope figure --panel a.wav --words '<b>&' --panel a.wav --size 64 -o both.svg");
  EXPECT_THAT(scratch.read("both.svg"), testing::AllOf(testing::HasSubstr("&lt;b&gt;&amp;"), testing::HasSubstr(">A<"),
                                                       testing::HasSubstr(">B<")));
}

TEST_F(FigureOfPanels, WrongUsageIsToldAndNoInputIsWrittenOver) {
  tone_file("a.wav");
  tone_file("b.png");
  expect_error("hopscope figure a.wav -o x.png", 2, "from 1 to 12 of --panel");
  expect_error("hopscope figure --panel a.wav --panel -o x.png", 2, "input");
  expect_error("hopscope figure --panel a.wav --panel a.wav --minus a.wav -o x.png", 2,
               "only beside other differences");
  expect_error("hopscope figure --panel a.wav --panel missing.wav -o x.png", 1, "missing.wav");
  expect_error("hopscope figure --panel a.wav --panel b.png -o b.png", 1, "also an input");
  EXPECT_FALSE(std::filesystem::exists(scratch / "x.png"));
}

TEST_F(FigureOfPanels, ASlipOfTheFingersGetsTheWordThatWasMeant) {
  expect_error("hopscope mesure a.wav -o b.csv", 2, "Did you mean measure?");
  expect_error("hopscope figure --pnael a.wav -o b.png", 2, "Did you mean --panel?");
  expect_error("hopscope recording.wav", 1, "recording.wav");
}

}  // namespace
}  // namespace hopscope::test
