// The options that decide what a picture shows.

#include <QXmlStreamReader>

#include "tests/app/command_test.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

using PictureOptions = CommandTest;

float max_of(const std::vector<float>& values) { return std::ranges::max(values); }

TEST_F(PictureOptions, SizeAutoIsTheSharpestAndOtherLengthsFollowIt) {
  // 1.7 x 48000 / sqrt(6350) is 1024.
  const std::string sweep = " --chirp 2000:14700 --duration 2 --size auto ";
  succeed("hopscope render" + sweep + "--overlap 50% --fft-size 2x -o a.svg");
  EXPECT_THAT(scratch.read("a.svg"), HasSubstr("size 1024 (21.3 ms), hop 512 (10.7 ms), FFT 2048"));
  succeed("hopscope stft" + sweep + "-o a.npy");
  EXPECT_EQ(array("a.npy").shape, "(376, 513)");
  succeed("hopscope render" + sweep + "--fft-size 600 --sweep window=hann,flattop -o a.svg");
  EXPECT_THAT(scratch.read("a.svg"), HasSubstr("size 512"));

  succeed("hopscope render --clicks 3 --size auto --method multitaper:16 -o a.svg");
  EXPECT_THAT(scratch.read("a.svg"), HasSubstr("size 64 "));
  expect_error("hopscope render --sine 100 --sweep size=auto,256 -o a.png", 2, "sizes as numbers");
}

TEST_F(PictureOptions, NumbersAreBlocksUnlessAskedAndFiguresSmooth) {
  const std::string tone =
      "hopscope render --sine 3011.71875 --duration 1 --time 0.3:0.7 --freq 2900:3100 --width 300 --height 200 ";
  succeed(tone + "-o blocks.npy && " + tone + "--interpolate smooth -o smooth.npy");
  EXPECT_NEAR(max_of(array("blocks.npy").values), -1.42, 0.01) << "Hann's loss halfway between two bins.";
  EXPECT_NEAR(max_of(array("smooth.npy").values), 0, 0.05);

  succeed(tone + "-o usual.png && " + tone + "--interpolate smooth -o smooth.png && " + tone +
          "--interpolate none -o none.png");
  EXPECT_EQ(image("usual.png"), image("smooth.png"));
  EXPECT_NE(image("usual.png"), image("none.png"));
  expect_error(tone + "--interpolate cubic -o a.png", 2, "smooth, none");
}

TEST_F(PictureOptions, ThePhoneticsPresetIsPraatsPictureAndLeavesMeasurementsAlone) {
  for (const std::string rate : {"16000", "44100"}) {
    const std::string tone = " --sine 2000:-20 --duration 1 --rate " + rate + " --time 0.4:0.6 --preset phonetics ";
    succeed("hopscope render" + tone + "--interpolate smooth --tilt 0 --width 1 --height 1000 -o a.npy");
    const auto within_half_power = std::ranges::count_if(array("a.npy").values, [](float db) { return db > -23.01; });
    EXPECT_NEAR(5.0 * static_cast<double>(within_half_power), 260, 6) << "Rows are 5 Hz high.";

    succeed("hopscope render" + tone + "--interpolate smooth --width 1 --height 1000 -o a.npy");
    EXPECT_NEAR(max_of(array("a.npy").values), -14, 0.1);
    EXPECT_NEAR(json("hopscope measure" + tone + "--json")[0]["peak_dbfs"], -20, 0.01);
  }
  succeed("hopscope render --sine 1000:-12 --preset phonetics -o a.svg");
  EXPECT_THAT(scratch.read("a.svg"),
              testing::AllOf(HasSubstr("dBFS, tilted 6 dB/octave"), HasSubstr(">−80<"), HasSubstr(">−10<")));
  expect_error("hopscope stft --sine 100 --tilt 3 -o a.npy", 2, "is for pictures");
}

TEST_F(PictureOptions, MinusGivesTheDifferenceOnAPaletteCentredOnZero) {
  succeed("hopscope synth --noise -20 --duration 1 -o loud.wav && hopscope synth --noise -22 --duration 1 -o soft.wav");
  succeed("hopscope render loud.wav --minus soft.wav --width 40 --height 30 -o d.npy");
  for (const float db : array("d.npy").values) ASSERT_NEAR(db, 2, 0.001);

  const auto colour = [&](const std::string& arguments) {
    succeed("hopscope render " + arguments + " -o d.png");
    return image("d.png").pixelColor(800, 400);
  };
  EXPECT_GT(colour("loud.wav --minus soft.wav").red(), colour("loud.wav --minus soft.wav").blue() + 100);
  EXPECT_THAT(image("d.png").text("Command").toStdString(), HasSubstr("--minus soft.wav"));
  EXPECT_GT(colour("soft.wav --minus loud.wav").blue(), colour("soft.wav --minus loud.wav").red() + 100);
  EXPECT_GT(colour("loud.wav --minus loud.wav --db -10:30").lightness(), 235);

  expect_error("hopscope render loud.wav --minus gone.wav -o d.png", 1, "gone.wav");
  succeed("cp soft.wav soft.npy");
  expect_error("hopscope render loud.wav --minus soft.npy -o soft.npy", 1, "soft.npy");
  EXPECT_EQ(scratch.read("soft.npy"), scratch.read("soft.wav"));
}

TEST_F(PictureOptions, LabelsThatLeaveTheViewAreCutInAnSvgsGeometry) {
  scratch.write("labels.txt", "0.1\t9\tlong\n\\\t100\t2500\n1.5\t1.8\tlong\n\\\t100\t20000\n");
  succeed(
      "hopscope render --sine 100 --time 1:2 --freq 2000:3000 --labels labels.txt --width 800 --height 400 -o a.svg");
  QXmlStreamReader xml(QByteArray::fromStdString(scratch.read("a.svg")));
  QRectF picture;
  bool is_label_colour = false;
  int sides = 0;
  while (!xml.atEnd()) {
    if (xml.readNext() != QXmlStreamReader::StartElement) continue;
    const auto number = [&](const char* name) { return xml.attributes().value(name).toDouble(); };
    const QRectF rect(number("x"), number("y"), number("width"), number("height"));
    if (xml.name() == u"image" && picture.isNull()) picture = rect;
    if (xml.name() == u"g") is_label_colour = xml.attributes().value("fill") == u"#7cf0c0";
    if (xml.name() != u"rect" || !is_label_colour) continue;
    EXPECT_TRUE(picture.contains(rect));
    ++sides;
  }
  EXPECT_EQ(sides, 3) << "The top of one, and the left and right of the other.";
}

TEST_F(PictureOptions, MinusKeepsTheWindowsDurationAtAnotherRate) {
  succeed("hopscope synth --sine 3000:-6 --rate 96000 --duration 1 -o b.wav");
  succeed(
      "hopscope render --sine 3000:-9 --duration 1 --minus b.wav --time 0.4:0.6 --freq 2970:3030 --interpolate smooth "
      "--width 4 --height 20 -o d.npy");
  for (const float db : array("d.npy").values) ASSERT_NEAR(db, -3, 0.05);
}

}  // namespace
}  // namespace hopscope::test
