#include <QRegularExpression>
#include <sstream>

#include "tests/app/command_test.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

using SpectrumCommand = CommandTest;

TEST_F(SpectrumCommand, TheTableHasEachBinsMeanAndMaximum) {
  // On for half of the time, and on a bin. Hann gives its neighbours half the amplitude.
  succeed("hopscope spectrum --burst 3k:10s:20s:-12dB --duration 40 --freq 2976:3024 -o s.csv");
  std::istringstream table(scratch.read("s.csv"));
  std::string line;
  std::getline(table, line);
  EXPECT_EQ(line, "hz,mean_db,max_db,channel,level_unit");
  for (const auto& [hz, db] : {std::pair{"2976.5625", -18.02}, {"3000", -12.0}, {"3023.4375", -18.02}}) {
    ASSERT_TRUE(std::getline(table, line));
    const auto cells = split(line, ',');
    EXPECT_EQ(cells.at(0), hz);
    EXPECT_NEAR(to_number(cells.at(1)).value(), db - 3.01, 0.03);
    EXPECT_NEAR(to_number(cells.at(2)).value(), db, db == -12 ? 0.01 : 1);
  }
  EXPECT_FALSE(std::getline(table, line));
}

TEST_F(SpectrumCommand, ACurveBelowTheRangeLeavesThePlotInsteadOfLyingOnItsEnd) {
  succeed("hopscope spectrum --sine 3000:-6 --sine 6000:-103 --duration 1 --db -100:0 -o s.svg");
  const QRegularExpression polyline(R"re(<polyline[^>]* points="([^"]{40,})")re");
  const QStringList points =
      polyline.match(QString::fromStdString(scratch.read("s.svg"))).captured(1).split(' ', Qt::SkipEmptyParts);
  EXPECT_EQ(points.size(), 5) << "The tone's three bins, and the two places where the curve leaves.";
}

TEST_F(SpectrumCommand, TheFigureNamesItsPeaksAndShowsBinsAsDotsWhenZoomedIn) {
  const std::string tones = "hopscope spectrum --sine 1010:-6 --sine 4321:-30 --noise -70 --duration 2 ";
  succeed(tones + "--title '<b>fan' -o s.svg");
  EXPECT_THAT(scratch.read("s.svg"),
              testing::AllOf(HasSubstr(">1010 Hz<"), HasSubstr(">4321 Hz<"), HasSubstr("&lt;b&gt;fan"),
                             HasSubstr(">mean<"), testing::Not(HasSubstr("<circle"))));

  succeed(tones + "--freq 900:1100 --db -120:10 -o s.svg");
  const std::string svg = scratch.read("s.svg");
  EXPECT_EQ(QByteArray::fromStdString(svg).count("<circle"), 8) << "Bins 39 to 46.";

  succeed(tones + "--width 8.5cm --height 6cm --dpi 300 -o s.png && " + tones + "-o s.pdf");
  EXPECT_EQ(image("s.png").size(), QSize(1004, 709));
  expect_error(tones + "-o s.npy", 2, "must end in");
  expect_error(tones + "--width 50 -o s.png", 2, "no room");
  expect_error(tones + "--tilt 3 -o s.csv", 2, "is for pictures");
}

}  // namespace
}  // namespace hopscope::test
