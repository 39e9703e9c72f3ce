// Figures for print.

#include <QXmlStreamReader>

#include "tests/app/command_test.hpp"

namespace hopscope::test {
namespace {
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class Layout : public CommandTest {
 protected:
  struct Drawing {
    std::vector<QRectF> images;
    std::vector<std::string> texts;
    std::vector<QPointF> numbers;  ///< Where the texts that are numbers start.
    double font_px = 0;
  };

  Drawing drawn(const std::string& options) const {
    succeed("hopscope render --chirp 200:9000 --noise -60 " + options + " -o a.svg");
    Drawing drawing;
    QXmlStreamReader xml(QByteArray::fromStdString(scratch.read("a.svg")));
    while (!xml.atEnd()) {
      if (xml.readNext() != QXmlStreamReader::StartElement) continue;
      const auto number = [&](const char* name) { return xml.attributes().value(name).toDouble(); };
      const QPointF at(number("x"), number("y"));
      if (xml.name() == u"image") drawing.images.emplace_back(at, QSizeF(number("width"), number("height")));
      if (xml.name() != u"text") continue;

      drawing.font_px = number("font-size");
      const QString text = xml.readElementText();
      drawing.texts.push_back(text.toStdString());
      if (to_number(QString(text).remove('k').toStdString())) drawing.numbers.push_back(at);
    }
    return drawing;
  }
};

TEST_F(Layout, ALongTitleShrinksAndThenLosesOnlyWholeNumbers) {
  const std::string name = "SM304290_0+1_20211001_120004_north_pond.wav";
  EXPECT_THAT(drawn("--width 8.5cm --height 6cm --dpi 300 --title " + name).texts, Contains(name));
  EXPECT_THAT(drawn("--width 6cm --height 6cm --dpi 300 --title " + name + name).texts,
              Contains(testing::MatchesRegex("SM304290_0\\+1_20211001(_120004)?_?…_?(120004)?_north_pond\\.wav")));
  EXPECT_THAT(scratch.read("a.svg"), HasSubstr("<title>Spectrogram</title>"));
}

TEST_F(Layout, AColumnWideFigureIsMostlyPlotAndHasThreeNumbersOnEachScale) {
  for (const std::string view :
       {"", "--scale log", "--freq 2900:3100 --time 3.3:4.1", "--db -47:-3 --fft-size 2x --window kaiser:9"}) {
    const Drawing drawing = drawn("--width 8.5cm --height 6cm --dpi 300 " + view);
    const QRectF plot = drawing.images.at(0);
    EXPECT_GT(plot.width() * plot.height(), 1004 * 709 / 2) << view;

    const auto count = [&](auto is_on_scale) { return std::ranges::count_if(drawing.numbers, is_on_scale); };
    const double time_labels_y = plot.bottom() + 30;
    EXPECT_GE(count([&](QPointF at) { return at.y() > time_labels_y; }), 3) << view;
    EXPECT_GE(count([&](QPointF at) { return at.y() < time_labels_y && at.x() < plot.left(); }), 3) << view;
    EXPECT_GE(count([&](QPointF at) { return at.y() < time_labels_y && at.x() > plot.right(); }), 3) << view;
    EXPECT_THAT(drawing.texts, Not(Contains(HasSubstr("…")))) << view;
    EXPECT_THAT(drawing.texts, Contains(HasSubstr("size 2048"))) << view;
  }
}

TEST_F(Layout, ASweepHasOneHeadingForEachColumnAndLine) {
  const Drawing drawing = drawn("--dpi 192 --sweep size=256,1024,4096,16384 --sweep window=hann,blackman,flattop");
  for (const char* heading : {"size 256", "size 16384"})
    EXPECT_THAT(drawing.texts, Contains(HasSubstr(heading)).Times(1));
  for (const char* heading : {"hann", "blackman", "flattop"}) EXPECT_THAT(drawing.texts, Contains(heading).Times(1));
  EXPECT_THAT(drawing.texts, Not(Contains(HasSubstr("…"))));
}

TEST_F(Layout, CaptionFontAndColourBarAreTheUsers) {
  const Drawing usual = drawn("");
  EXPECT_THAT(drawn("--caption '<b>Site 4 & 5'").texts,
              testing::AllOf(Contains("<b>Site 4 & 5"), Not(Contains(HasSubstr("hann")))));
  EXPECT_NEAR(drawn("--font-size 18").font_px, 2 * usual.font_px, 0.01);

  const Drawing plain = drawn("--caption '' --title '' --no-colorbar");
  EXPECT_THAT(plain.texts, Not(Contains(testing::AnyOf(HasSubstr("hann"), "dBFS"))));
  ASSERT_EQ(plain.images.size(), 1);
  EXPECT_TRUE(plain.images[0].contains(usual.images[0].adjusted(0, -10, 50, 0)));

  succeed("hopscope render --sine 100 --caption '' --font-size 7pt --no-colorbar -o a.png");
  EXPECT_THAT(image("a.png").text("Command").toStdString(), HasSubstr("--caption '' --no-colorbar --font-size 7"));
  expect_error("hopscope render --sine 100 --font-size 1 -o a.png", 2, "from 4 to 72");
}

TEST_F(Layout, TheRecordedCommandIsTextAndWorksForALatin1Name) {
  tone_file("M\xF6we's.wav");
  succeed("hopscope render M*.wav -o a.png");
  const QImage first = image("a.png");
  std::filesystem::remove(scratch / "a.png");
  succeed(first.text("Command").toStdString());
  EXPECT_EQ(image("a.png"), first);
}

TEST_F(Layout, AGreyFigureStaysGreyUnderItsLabels) {
  scratch.write("labels.txt", "1\t4\twren\n");
  succeed("hopscope render --chirp 200:9000 --colormap grey --labels labels.txt -o a.png");
  const QImage figure = image("a.png");
  for (int x = 0; x < figure.width(); ++x)
    ASSERT_LT(figure.pixelColor(x, 400).hsvSaturationF() * figure.pixelColor(x, 400).valueF(), 0.1) << x;
}

}  // namespace
}  // namespace hopscope::test
