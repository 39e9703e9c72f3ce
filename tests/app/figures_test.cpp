#include <QXmlStreamReader>

#include "tests/app/command_test.hpp"
#include "ui/figure/palette.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;
using Figures = CommandTest;

TEST_F(Figures, TheRawImageColoursTheNumbers) {
  for (const char* output : {"--db -90:0 -o a.npy", "--db=-90:0 --raw -o a.png"}) {
    succeed(std::string("hopscope render --chirp 0:24000 --width 301 --height 200 --colormap gray ") + output);
  }
  const Array numbers = array("a.npy");
  const QImage picture = image("a.png");
  ASSERT_EQ(numbers.shape, "(200, 301)");
  ASSERT_EQ(picture.size(), QSize(301, 200));
  EXPECT_GT(numbers.values[299], -10) << "The highest frequency is in row 0.";
  for (int i = 0; i < 200 * 301; ++i) {
    ASSERT_NEAR(qGray(picture.pixel(i % 301, i / 301)),
                std::clamp((numbers.values[i] + 90) / 90 * 256 - 0.5, 0.0, 255.0), 0.51);
  }
  EXPECT_EQ(palette_of(Colormap::magma).back(), 0xFFFCFDBF);
  EXPECT_EQ(palette_of(Colormap::viridis).front(), 0xFF440154);
}

TEST_F(Figures, AToneLiesOnItsTickOnEveryScale) {
  for (const std::string scale : EnumNames<Scale>::names) {
    succeed("hopscope render --sine 10000 --size 16384 --hop 4096 --colormap gray --db -30:0 -o a.png --scale " +
            scale);
    const QImage figure = image("a.png");
    int row = 40;
    for (int y = 40; y < 840; ++y) row = qGray(figure.pixel(800, y)) > qGray(figure.pixel(800, row)) ? y : row;
    // Only a labelled tick reaches this far from the frame.
    EXPECT_LT(std::min(qGray(figure.pixel(68, row)), qGray(figure.pixel(68, row + 1))), 128) << scale;
  }
}

TEST_F(Figures, ARangeInMidFileIsExactToItsEdges) {
  const std::string common = "hopscope render --noise -20 --duration 4 --height 50 ";
  succeed(common + "--width 400 -o all.npy && " + common + "--width 130 --time 1.1:2.4 -o part.npy");
  const Array all = array("all.npy");
  const Array part = array("part.npy");
  for (int i = 0; i < 50 * 130; ++i) ASSERT_EQ(part.values[i], all.values[i / 130 * 400 + 110 + i % 130]) << i;
}

TEST_F(Figures, PaperSizesAndTextSurviveInEveryFormat) {
  tone_file("<b>R&D.wav");
  scratch.write("l.txt", "0.2\t0.4\t</text>\1&amp;\n");
  for (const char* name : {"a.png", "a.svg", "a.pdf"}) {
    succeed(std::string(
                "hopscope render '<b>R&D.wav' --labels l.txt --width 18cm --height 3in --dpi 254 --theme dark -o ") +
            name);
  }
  EXPECT_EQ(image("a.png").size(), QSize(1800, 762));
  EXPECT_EQ(image("a.png").dotsPerMeterX(), 10000);
  std::vector<std::string> texts;
  QXmlStreamReader svg(QByteArray::fromStdString(scratch.read("a.svg")));
  while (!svg.atEnd()) {
    if (svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text")
      texts.push_back(svg.readElementText().toStdString());
  }
  EXPECT_FALSE(svg.hasError());
  EXPECT_THAT(texts, testing::IsSupersetOf({"<b>R&D.wav", "</text> &amp;", "Time (s)", "Frequency (kHz)", "dBFS"}));
  EXPECT_THAT(scratch.read("a.svg"), HasSubstr("width=\"180mm\""));
  EXPECT_THAT(scratch.read("a.pdf"), testing::AllOf(HasSubstr("/FontDescriptor"), HasSubstr("/MediaBox [0 0 510")));
}

TEST_F(Figures, TheWidestImageHasNoSeamBetweenItsStrips) {
  succeed("hopscope render --clicks 1 --duration 1 --size 64 --width 32768 --height 600 --raw -o a.png");
  const QImage wide = image("a.png");
  ASSERT_EQ(wide.size(), QSize(32768, 600));
  for (int y = 50; y < 550; ++y) ASSERT_EQ(wide.pixel(16384, y), wide.pixel(16384, 50));
  EXPECT_NE(wide.pixel(16384, 300), wide.pixel(100, 300));
}

TEST_F(Figures, ASweepHasHeadingsAndAScreenshotNeedsNoDisplay) {
  succeed("hopscope render --chirp 0:9000 --sweep size=256,1024,4096 --sweep window=hann,blackman -o a.svg");
  EXPECT_THAT(scratch.read("a.svg"), testing::AllOf(HasSubstr("size 256 (5.33 ms)"), HasSubstr(">blackman<")));
  succeed("hopscope --sine 1000 --preset birds --width 1280 --height 720 --screenshot w.png");
  EXPECT_EQ(image("w.png").size(), QSize(1280, 720));
  succeed("QT_SCALE_FACTOR=2 hopscope --sine 1000 --screenshot sharp.png");
  EXPECT_EQ(image("sharp.png").dotsPerMeterX(), qRound(192 / 0.0254));
}

TEST_F(Figures, ABatchReportsABadFileAndWritesTheRest) {
  for (const char* name : {"in/a.wav", "in/{page}.wav", "in/deep/c.WAV"}) tone_file(name);
  scratch.write("in/bad.wav", "");
  scratch.write("in/notes.txt", "not a recording");
  scratch.write("out/a.png", "older");
  expect_error("hopscope render in -o 'out/{dir}/{name}.png' --skip-existing", 1, "'in/bad.wav': it is empty");
  EXPECT_EQ(scratch.read("out/a.png"), "older");
  EXPECT_FALSE(image("out/{page}.png").isNull() || image("out/deep/c.png").isNull());
}

TEST_F(Figures, AnUnreadableSubfolderIsNamedAndTheRestAreWritten) {
  for (const char* name : {"in/a.wav", "in/locked/b.wav", "in/open/c.wav"}) tone_file(name);
  std::filesystem::permissions(scratch / "in/locked", std::filesystem::perms::none);
  const std::string as_ordinary_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override,-dac_read_search " : "";
  expect_error(as_ordinary_user + "hopscope render in -o 'out/{name}.png'", 1, "'in/locked': permission denied");
  std::filesystem::permissions(scratch / "in/locked", std::filesystem::perms::owner_all);
  EXPECT_EQ(succeed("ls out"), "a.png\nc.png\n");
}

TEST_F(Figures, AScreenshotShowsLabelsAndLeavesNoTrace) {
  tone_file("a.wav");
  const std::string stored = R"({"version": 1, "labels": [{"start_s": 0.1, "end_s": 0.2, "text": "mine"}]})";
  scratch.write("a.wav.hopscope-labels.json", stored);
  scratch.write("l.txt", "0.5\t0.7\tmine\n");
  const std::string shoot = "XDG_DATA_HOME=$PWD/data hopscope a.wav --screenshot ";
  succeed(shoot + "with.png --labels l.txt && " + shoot + "without.png");
  EXPECT_EQ(scratch.read("a.wav.hopscope-labels.json"), stored);
  EXPECT_EQ(succeed("ls -A | LC_ALL=C sort"), "a.wav\na.wav.hopscope-labels.json\nl.txt\nwith.png\nwithout.png\n");

  const auto label_pixels = [&](const char* name) {
    const QImage shot = image(name).convertToFormat(QImage::Format_RGB32);
    const auto* pixels = reinterpret_cast<const QRgb*>(shot.constBits());
    return std::count(pixels, pixels + shot.sizeInBytes() / 4, Scene().label_colour().rgb());
  };
  EXPECT_GT(label_pixels("without.png"), 200);
  EXPECT_GT(label_pixels("with.png"), label_pixels("without.png") + 200);
}

TEST_F(Figures, TheWaveformStandsOverThePictureOnItsTimeAxis) {
  succeed("hopscope render --clicks 1 --duration 1 --waveform --width 1000 --height 500 -o a.png");
  const QImage figure = image("a.png");
  const QRgb trace = Style::of(Theme::light, 1).accent.rgb();
  // The click is in the middle of the plot, which runs from x = 74 to 916, and reaches full scale at y = 30,
  // where it is marked as clipped.
  for (int x = 74; x < 916; ++x) EXPECT_EQ(figure.pixel(x, 36) == trace, x == 494 || x == 495) << x;
  EXPECT_EQ(figure.pixel(494, 30), Style::of(Theme::light, 1).alarm.rgb());
  EXPECT_EQ(figure.pixel(200, 66), trace);
}

TEST_F(Figures, ClashingNamesAreRefusedFirstAndPagesAreNumbered) {
  for (const char* name : {"x/a.wav", "y/a.wav"}) tone_file(name, 2.5);
  expect_error("hopscope render x y -o 'out/{name}.png'", 2, "would both be written");
  EXPECT_EQ(scratch.count(), 2);
  EXPECT_EQ(succeed("hopscope render x --every 1 -o 'out/{name}.png' && ls out"),
            "a-0001.png\na-0002.png\na-0003.png\n");
  EXPECT_THAT(image("out/a-0003.png").text("Command").toStdString(), HasSubstr("--time 2:3"));
}

TEST_F(Figures, AnInterruptLeavesNoPartialFile) {
  EXPECT_EQ(shell("timeout --preserve-status -s INT 0.7 hopscope render --noise -9 --duration 3600 --hop 1 --backend "
                  "cpu -o a.png")
                .status,
            130);
  EXPECT_EQ(scratch.count(), 0);
}

}  // namespace
}  // namespace hopscope::test
