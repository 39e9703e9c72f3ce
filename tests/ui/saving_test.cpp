#include <QClipboard>
#include <QLineEdit>

#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class Saving : public WindowTest {
 protected:
  const std::vector<Label>& labels() { return window->labels().labels()->labels; }
};

TEST_F(Saving, TheCopiedCommandGivesTheSameImage) {
  open({tone_file("it's <b>R&D $(x).wav")});
  drag(at(1, 1000), at(2, 6000));
  window->labels().add_from_selection();
  settle();
  send_wheel(canvas(), at(1.3, 3000), 3);
  workspace().set_scale(Scale::mel);
  QTest::keyClick(&canvas(), Qt::Key_BracketLeft);
  std::filesystem::create_directory(scratch / "window");
  window->saver().export_figure(window->saver().plan(), scratch / "window/figure.png");  // Straight after the change.
  key(QKeySequence("Ctrl+Shift+C"));
  const auto line = QApplication::clipboard()->text().toStdString();
  const auto programs = QCoreApplication::applicationDirPath().toStdString();
  ASSERT_EQ(std::system(
                ("cd " + scratch.folder().string() + " && PATH=" + shell_quoted(programs) + ":$PATH " + line).c_str()),
            0)
      << line;
  const QImage exported(to_text(scratch / "window/figure.png"));
  EXPECT_EQ(exported.size(), QSize(1600, 900));
  EXPECT_TRUE(exported == QImage(to_text(scratch / "figure.png")));
  EXPECT_EQ(exported.text("Command").toStdString(), line);
}

TEST_F(Saving, ThePictureIsCopiedAndTheExportIsPreviewed) {
  open(SynthSpec::demo());
  key(QKeySequence("Ctrl+C"));
  EXPECT_EQ(QApplication::clipboard()->image().size(), canvas().size() * canvas().devicePixelRatioF());
  key(QKeySequence("Ctrl+E"));
  EXPECT_FALSE(control<QLabel>("Preview")->pixmap().isNull());
  control<QDoubleSpinBox>("Width")->setValue(20);
  settle();
  EXPECT_FALSE(control<QPushButton>("Save")->isEnabled());
}

TEST_F(Saving, LabelsAreEditedUndoneAndComeBack) {
  const auto path = tone_file();
  open({path});
  drag(at(1, 1000), at(2, 6000));
  key(QKeySequence("Ctrl+B"));
  ASSERT_NE(qobject_cast<QLineEdit*>(QApplication::focusWidget()), nullptr);
  QTest::keyClicks(QApplication::focusWidget(), "=wren fw");
  key(Qt::Key_Return);
  ASSERT_EQ(labels().size(), 1);
  EXPECT_EQ(labels()[0].text, "=wren fw");
  drag(at(2, 3500), at(3, 3500));
  EXPECT_NEAR(labels()[0].end_s, 3, 0.02);
  key(QKeySequence("Ctrl+Z"));
  EXPECT_NEAR(labels()[0].end_s, 2, 0.02);
  key(QKeySequence("Ctrl+Shift+Z"));
  click(at(0.5, 20000));
  window->labels().add_from_selection();
  key(Qt::Key_N);
  EXPECT_EQ(window->labels().current(), 0);
  const auto expected = labels();
  EXPECT_EQ(expected[1].start_s, expected[1].end_s);
  // They are on disk while the window is still open, as a crash would leave them.
  EXPECT_EQ(parse_label_file(scratch.read("tone.wav.hopscope-labels.json"), "").labels, expected);
  start(std::make_unique<Engine>(BackendChoice::cpu));
  open({path});
  EXPECT_EQ(labels(), expected);
  click(at(1.5, 3000));
  key(Qt::Key_Delete);
  EXPECT_EQ(labels(), std::vector{expected[1]});
}

TEST_F(Saving, TablesAndSoundGoOutButNeverOverTheRecording) {
  const auto path = tone_file();
  open({path});
  for (int twice = 0; twice < 2; ++twice) window->saver().import_labels(scratch.write("in.txt", "1\t1.5\tcall\n"));
  settle();
  window->saver().export_labels(scratch / "out.txt", LabelFormat::raven);
  window->labels().set_current(0);
  window->saver().save_sound(scratch / "call.flac", false);
  window->saver().save_sound(path, false);
  settle();
  EXPECT_THAT(scratch.read("out.txt"),
              testing::EndsWith("Annotation\n1\tSpectrogram 1\t1\t1.000000\t1.500000\t0.000000\t24000.000000\tcall\n"));
  const auto whole = samples_of(Signal::of(open_input({path}).recording));
  const auto saved = samples_of(Signal::of(open_input({scratch / "call.flac"}).recording));
  EXPECT_THAT(saved,
              testing::Pointwise(testing::FloatNear(2e-7F), std::vector(whole.begin() + 48000, whole.begin() + 72000)));
  EXPECT_THAT(banner(), HasSubstr("it is also an input"));
}

TEST(FileNames, ATypedExtensionIsNotDoubled) {
  const SaveFilters filters{{"PNG", "png"}, {"SVG", "svg"}};
  EXPECT_EQ(complete_name("a.PNG", filters, 0), std::pair(QString("a.PNG"), 0));
  EXPECT_EQ(complete_name("a.svg", filters, 0), std::pair(QString("a.svg"), 1));
  EXPECT_EQ(complete_name("a.v2", filters, 1), std::pair(QString("a.v2.svg"), 1));
}

}  // namespace
}  // namespace hopscope::test
