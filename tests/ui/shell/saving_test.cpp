#include <QClipboard>

#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

using Saving = WindowTest;

TEST_F(Saving, TheCopiedCommandGivesTheSameImage) {
  open({tone_file("it's <b>R&D $(x).wav")});
  drag(at(1, 1000), at(2, 6000));
  context().labelling.label_selection();
  settle();
  send_wheel(canvas(), at(1.3, 3000), 3);
  workspace().change([&](ViewState& next) { next.view.scale = Scale::mel; });
  QTest::keyClick(&canvas(), Qt::Key_V);
  QTest::keyClick(&canvas(), Qt::Key_BracketLeft);
  std::filesystem::create_directory(scratch / "window");
  window().saver().export_figure(figure_on_show(), scratch / "window/figure.png");  // Straight after the change.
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
  EXPECT_EQ(exported.text("Command"), QString::fromStdString(line).remove(to_text(scratch.folder()) + '/'));
}

TEST_F(Saving, ThePictureIsCopiedAndTheExportIsPreviewed) {
  open(mixture());
  key(QKeySequence("Ctrl+C"));
  EXPECT_EQ(QApplication::clipboard()->image().size(), canvas().size() * canvas().devicePixelRatioF());
  key(QKeySequence("Ctrl+E"));
  EXPECT_FALSE(control<QLabel>("Preview")->pixmap().isNull());
  control<QDoubleSpinBox>("Width")->setValue(20);
  settle();
  EXPECT_FALSE(control<QPushButton>("Save")->isEnabled());
}

TEST_F(Saving, TablesAndSoundGoOutButNeverOverTheRecording) {
  const auto path = tone_file();
  open({path});
  for (int twice = 0; twice < 2; ++twice) window().saver().import_labels(scratch.write("in.txt", "1\t1.5\tcall\n"));
  settle();
  window().saver().export_labels(context().labels.labels(), scratch / "out.txt", LabelFormat::raven);
  context().labelling.step(1);
  window().saver().save_sound(scratch / "call.flac", Saver::Frequencies::all);
  window().saver().save_sound(path, Saver::Frequencies::all);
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
