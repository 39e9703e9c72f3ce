#include <QTableView>

#include "tests/support/csv.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/labels/labels_panel.hpp"

namespace hopscope::test {
namespace {

class LabelColumnSets : public WindowTest {
 protected:
  /// Five calls 100 ms apart, each falling from 70 to 45 kHz in 5 ms.
  void open_bat_pass() {
    constexpr int rate_hz = 250000;
    std::vector<float> samples = noise(rate_hz * 6 / 10);
    for (float& sample : samples) sample *= 1e-3F;
    for (int call = 1; call <= 5; ++call) {
      for (int index = 0; index < rate_hz / 200; ++index) {
        const double seconds = 1.0 * index / rate_hz;
        samples[call * rate_hz / 10 + index] +=
            static_cast<float>(0.3 * std::sin(2 * std::numbers::pi * seconds * (70e3 - 2.5e6 * seconds)));
      }
    }
    open({scratch.write("bat.wav", wav16(samples, rate_hz))});
  }

  auto exported() {
    QTest::mouseClick(find_control<QPushButton>(*window().findChild<LabelsPanel*>(), "Export"), Qt::LeftButton);
    choose_file(scratch / "table.csv");
    settle();
    return csv_rows(scratch.read("table.csv"));
  }
};

TEST_F(LabelColumnSets, ABatPassGoesFromThePresetToATableInKilohertzAndMilliseconds) {
  open_bat_pass();
  key(QKeySequence("Ctrl+Shift+F"));
  const auto has_note = [&](const char* words) {
    return std::ranges::any_of(dialog()->findChildren<QLabel*>(),
                               [&](const QLabel* label) { return label->text().contains(words); });
  };
  EXPECT_TRUE(has_note("Left out as too short: 5"));
  dialog()->reject();
  activate(window());

  key(Qt::Key_5);
  key(QKeySequence("Ctrl+Shift+F"));
  press_button("Detect in all");
  activate(window());
  press_button("Accept the rest");
  ASSERT_EQ(labels().size(), 5);
  press_button("Labels tab");
  press_button("Bats columns");

  const auto rows = exported();
  ASSERT_EQ(rows.size(), 5);
  EXPECT_NEAR(std::stod(rows[1].at("start_khz")), 70, 3);
  EXPECT_NEAR(std::stod(rows[1].at("end_khz")), 45, 3);
  EXPECT_NEAR(std::stod(rows[1].at("duration_90_ms")), 4.5, 0.3);
  EXPECT_NEAR(std::stod(rows[1].at("interval_ms")), 100, 1);
  key(QKeySequence("Ctrl+Z"));
  EXPECT_TRUE(labels().empty());
}

TEST_F(LabelColumnSets, TheExportHasTheRowsAndColumnsThatAreShown) {
  open({scratch.write("voice.wav",
                      wav16(samples_of(signal_of(SynthSpec{.sines = {{200, -12}, {400, -18}}, .duration_s = 2}))))});
  window().saver().import_labels(scratch.write("in.txt", "0.1\t0.3\ta\n0.4\t0.6\tai\n0.7\t0.9\t=i\n1.0\t1.25\ta\n"));
  settle();
  press_button("Labels tab");
  press_button("Speech columns");
  control<QLineEdit>("Filter")->setText("a, =i");

  const auto rows = exported();
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].size(), control<QTableView>("Labels")->model()->columnCount());
  EXPECT_EQ(rows[1].at("label"), "'=i");
  EXPECT_DOUBLE_EQ(std::stod(rows[2].at("duration_ms")), 250);
  EXPECT_NEAR(std::stod(rows[2].at("f0_median_hz")), 200, 0.2);
}

TEST_F(LabelColumnSets, AFrequencyIsTypedInTheUnitThatItIsShownIn) {
  open({tone_file()});
  drag(at(1, 1000), at(2, 6000));
  click_on_card("Label");
  key(Qt::Key_Return);
  press_button("Birds columns");
  QAbstractItemModel& table = *control<QTableView>("Labels")->model();
  ASSERT_EQ(table.headerData(4, Qt::Horizontal), "High (kHz)");
  table.setData(table.index(0, 4), "7.5");
  EXPECT_EQ(labels().at(0).high_hz, 7500);
}

}  // namespace
}  // namespace hopscope::test
