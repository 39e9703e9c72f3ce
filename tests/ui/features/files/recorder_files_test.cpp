// Files that say more about their time, and tables that say too little about their columns.

#include <QTextEdit>

#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class RecorderFiles : public WindowTest {
 protected:
  std::filesystem::path file_with(const std::string& chunks) const {
    return scratch.write("a.wav", riff(format_chunk(48000, 1, 16) + chunk("data", pcm_bytes(noise(96000))) + chunks));
  }
  void type_in(const QString& field, const QString& text) {
    press(QKeySequence("Shift+T"));
    ASSERT_TRUE(wait_until([&] { return dialog() != nullptr; }));
    find_control<QLineEdit>(*dialog(), field)->setText(text);
    QTest::mouseClick(find_control<QPushButton>(*dialog(), "Apply"), Qt::LeftButton);
    activate(window());
    settle();
  }
};

TEST_F(RecorderFiles, OldLabelsAreMovedOnceAndFollowATypedExpansion) {
  const auto path = file_with(chunk("guan", "TE: 10"));
  const std::string stored =
      R"({"version": 1, "labels": [{"start_s": 1, "end_s": 2, "low_hz": 4000, "high_hz": 5000}]})";
  scratch.write("a.wav.hopscope-labels.json", stored);
  open({path});
  EXPECT_EQ(labels().at(0).box({}), (Box{0.1, 0.2, 40000, 50000}));
  EXPECT_EQ(scratch.read("a.wav.hopscope-labels.json"), stored) << "Looking changes nothing.";

  add_label(0.02, 0.05, "new");
  EXPECT_THAT(scratch.read("a.wav.hopscope-labels.json"), HasSubstr(R"("version": 3)"));
  start();
  open({path});
  EXPECT_EQ(labels().at(0).box({}), (Box{0.1, 0.2, 40000, 50000}));

  type_in("Time expansion", "20");
  start();
  open({path});
  EXPECT_EQ(state().rate_hz(), 960000);
  EXPECT_EQ(labels().at(0).box({}), (Box{0.05, 0.1, 80000, 100000}));
}

TEST_F(RecorderFiles, AMissingStartTimeIsToldOfAndCanBeTypedIn) {
  open({file_with("")});
  key(Qt::Key_T);
  EXPECT_THAT(banner(), HasSubstr("no start time"));
  type_in("Start time", "2024-06-01 05:00+01:00");
  key(QKeySequence("Ctrl+6"));
  EXPECT_THAT(control<QTextEdit>("Properties")->toPlainText().toStdString(),
              HasSubstr("2024-06-01T05:00:00+01:00, from you"));
  EXPECT_EQ(banner(), "");
}

TEST_F(RecorderFiles, MarkersAreLabelsThatCanBeDeletedForGood) {
  const std::string point = to_little_endian(1, 4) + std::string(16, '\0') + to_little_endian(48000, 4);
  const auto path = file_with(chunk("cue ", to_little_endian(1, 4) + point));
  open({path});
  EXPECT_EQ(labels().at(0).start_s, 1);
  EXPECT_FALSE(exists(scratch / "a.wav.hopscope-labels.json"));
  key(Qt::Key_N);
  key(Qt::Key_Delete);
  start();
  open({path});
  EXPECT_THAT(labels(), testing::IsEmpty());
}

TEST_F(RecorderFiles, UnknownColumnsAreAssignedInADialog) {
  open({file_with("")});
  window().saver().import_labels(scratch.write("t.csv", "Art;von;bis\nwren;500;1500\n"));
  ASSERT_TRUE(wait_until([&] { return dialog() != nullptr; }));
  auto* import = find_control<QPushButton>(*dialog(), "Import");
  find_control<QComboBox>(*dialog(), "Column 2")->setCurrentText("Start (ms)");
  EXPECT_FALSE(import->isEnabled());
  find_control<QComboBox>(*dialog(), "Column 3")->setCurrentText("End (ms)");
  import->click();
  settle();
  EXPECT_EQ(labels(), (std::vector<Label>{{0.5, 1.5, {}, {}, "wren"}}));
}

}  // namespace
}  // namespace hopscope::test
