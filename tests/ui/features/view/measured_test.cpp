#include <fmt/format.h>

#include <QMimeData>
#include <QTableWidget>

#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {

class MeasuredWindow : public WindowTest {
 protected:
  std::filesystem::path table_file(const std::string& heading) const {
    std::string text = heading;
    for (int row = 0; row < 4000; ++row)
      text += fmt::format("{:.4f},{:.4f}\n", 40 * std::sin(row), std::sin(0.3 * row));
    return scratch.write("rig.csv", text);
  }
  bool shows_table() { return state().has_input() && state().side().recording()->is_measured(); }
};

TEST_F(MeasuredWindow, ARateIsAskedForOnce) {
  const auto path = table_file("Probe (mV),Shaker (g)\n");
  open({path});
  EXPECT_EQ(dialog()->findChild<QTableWidget*>()->item(1, 0)->text(), "33.6588");
  auto* const rate = dialog()->findChild<QLineEdit*>();
  QTest::keyClicks(rate, "fast");
  QTest::keyClick(rate, Qt::Key_Return);
  EXPECT_TRUE(rate->isVisible());
  rate->setText("102.4 Hz");
  QTest::keyClick(rate, Qt::Key_Return);
  ASSERT_TRUE(wait_until([&] { return shows_table() && !scratch.read("rig.csv.hopscope-notes.json").empty(); }));
  EXPECT_EQ(state().rate_hz(), 102.4);

  open({tone_file()});
  open({path});
  EXPECT_EQ(state().rate_hz(), 102.4);
}

TEST_F(MeasuredWindow, ADroppedTableOpensWithItsChannelsNamesAndUnits) {
  open({tone_file()});
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(to_text(table_file("fs = 500\nProbe (mV),Shaker (g)\n")))});
  QDragEnterEvent enter({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window(), &enter);
  QApplication::sendEvent(&window(), &drop);
  ASSERT_TRUE(wait_until([&] { return shows_table(); }));
  settle();

  const auto* const channels = control<QComboBox>("Channel");
  EXPECT_EQ(channels->itemText(1), "Shaker");
  EXPECT_EQ(channels->findData("mix"), -1);
  drag(at(1, 100), at(5, 60));
  ASSERT_TRUE(wait_until([&] { return context().readings.of_selection().has_value(); }));
  EXPECT_EQ(context().readings.of_selection()->amplitude_unit(), "mV");
  EXPECT_EQ(context().readings.of_selection()->clipped_samples, 0);
}

}  // namespace
}  // namespace hopscope::test
