#include <QClipboard>

#include "tests/ui/window_test.hpp"

namespace hopscope::test {
namespace {

using testing::HasSubstr;

class Figures : public WindowTest {
 protected:
  void save_as(const std::string& name) {
    press_button("Save");
    choose_file(scratch / name);
    settle();
  }
  void cancel() {
    dialog()->reject();
    activate(window());
    settle();
  }
  std::string command() {
    press_button("Copy as command");
    return QGuiApplication::clipboard()->text().toStdString();
  }
  QImage image(const std::string& name) { return QImage(to_text(scratch / name)); }
  QImage image_by(const std::string& line) {
    const std::string programs = QCoreApplication::applicationDirPath().toStdString();
    EXPECT_EQ(std::system(("cd " + scratch.folder().string() + " && " + programs + '/' + line).c_str()), 0) << line;
    return image("figure.png");
  }
};

TEST_F(Figures, AFigureHasTheScreensRangeAndEachChannelsWaveform) {
  open({scratch.write("two.wav", wav16(noise(96000), 48000, 2))});
  key(Qt::Key_V);
  const Scene scene = figure_on_show().scene();
  EXPECT_EQ(scene.appearance.db, pictures().db_range());
  EXPECT_EQ(scene.panes.front().rows, (std::vector<Row>{{Row::Kind::waveform, Channel::numbered(1)},
                                                        {Row::Kind::waveform, Channel::numbered(2)},
                                                        {Row::Kind::picture, Channel::numbered(1)},
                                                        {Row::Kind::picture, Channel::numbered(2)}}));
}

TEST_F(Figures, PanelsOfTwoFilesMakeAFigureThatItsCommandMakesAgain) {
  open({tone_file("it's one.wav")});
  key(QKeySequence("Ctrl+E"));
  press_button("Add a panel");
  activate(window());
  open({scratch.write("other.wav", wav16(noise(32000), 16000))});
  key(QKeySequence("Ctrl+E"));
  press_button("Column");
  press_button("In a column");
  control<QLineEdit>("Over A")->setText("--panel");
  control<QLineEdit>("Over B")->setText("$(noise) & <more>");
  const std::string line = command();
  save_as("window.png");

  EXPECT_EQ(image("window.png").size(), QSize(1004, 709));
  EXPECT_EQ(image_by(line), image("window.png"));

  key(QKeySequence("Ctrl+E"));
  EXPECT_EQ(command(), line);
  cancel();
  key(Qt::Key_Plus);
  key(QKeySequence("Ctrl+E"));
  EXPECT_THAT(command(), testing::StartsWith("hopscope render"));
}

TEST_F(Figures, AComparisonIsTwoPanelsWhoseSizeAndWordsLastToTheNextRun) {
  const auto compare = [&](const std::filesystem::path& path) {
    open({path});
    key(Qt::Key_C);
    workspace().change(set_size, 128);
    key(QKeySequence("Ctrl+E"));
  };
  const auto path = tone_file();
  compare(path);
  press_button("Page");
  control<QLineEdit>("Title")->setText("A tone");
  control<QLineEdit>("Over B")->setText("Short");
  save_as("window.png");

  start();
  compare(path);
  EXPECT_EQ(control<QDoubleSpinBox>("Width")->value(), 18);
  EXPECT_THAT(command(), testing::AllOf(HasSubstr("--words Short"), HasSubstr("--title 'A tone'")));
  EXPECT_EQ(image_by(command()), image("window.png"));

  start();
  compare(tone_file("other.wav"));
  EXPECT_EQ(control<QDoubleSpinBox>("Width")->value(), 18);
  EXPECT_EQ(control<QLineEdit>("Title")->text(), "");
}

TEST_F(Figures, PanelsShareWhatTheyHaveInCommonAndNoMore) {
  open({tone_file()});
  const PanelCommand panel = window().saver().panels_on_show().front();
  FigureCommand figure{.panels = {panel, panel}, .page = {.pixels = {1004, 591}, .dpi = 300}};
  figure.panels[1].words = "Mine";
  const auto layout = [&] {
    return FigureLayout::of(figure.scene(), figure.page.pixels, figure.page.style(), Framing::figure);
  };
  EXPECT_EQ(figure.scene().panes[1].letter, 'B');
  EXPECT_EQ(layout().colour_bars.size(), 1);
  EXPECT_GT(2 * layout().panes[0].width(), 0.68 * 1004);

  figure.panels[1].settings.view.high_hz = 5000;
  EXPECT_TRUE(figure.scene().needs_own_axes());
  EXPECT_FALSE(figure.scene().has_own_times());
  figure.panels[1].settings.analysis.unit = Unit::psd;
  figure.arrangement = Arrangement::column;
  ASSERT_EQ(layout().colour_bars.size(), 2);
  EXPECT_EQ(layout().colour_bars[1].top(), layout().panes[1].top());
}

}  // namespace
}  // namespace hopscope::test
