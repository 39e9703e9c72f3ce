#include <QMenuBar>
#include <QMimeData>
#include <QScrollBar>

#include <QScreen>

#include "tests/ui/window_test.hpp"
#include "ui/canvas/overview_strip.hpp"
#include "ui/features/spectrum/spectrum_view.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

class Viewing : public WindowTest {
 protected:
  /// Asks the X server. The canvas's last row and column are left out, since fractional ratios round them.
  bool display_shows(const QImage& screenshot) {
    if (QGuiApplication::platformName() != "xcb") return true;
    const QRect inside = screenshot.rect().adjusted(0, 0, -2, -2);
    const QPoint corner = canvas().mapTo(&window(), QPoint()) * canvas().devicePixelRatioF();
    const QImage shown = window().screen()->grabWindow(window().winId()).toImage().copy(inside.translated(corner));
    return shown.convertToFormat(screenshot.format()) == screenshot.copy(inside);
  }

  /// What is on screen against the CPU's colours for the same levels, and the tone against its axis tick.
  void expect_true_screen(double tone_hz) {
    const QImage screen = canvas().screenshot(canvas());
    EXPECT_TRUE(wait_until([&] { return display_shows(screen); }));
    const QRect row = map_of().rect.toRect();
    const QImage expected = colourise(pictures().pictures().front().on_host(), pictures().db_range(),
                                      palette_of(state().appearance.colormap));
    ASSERT_EQ(expected.size(), row.size());
    int different = 0;
    for (int y = 0; y < row.height(); ++y) {
      for (int x = 0; x < row.width(); ++x)
        different += screen.pixel(row.topLeft() + QPoint(x, y)) != expected.pixel(x, y) ? 1 : 0;
    }
    EXPECT_LE(different, row.width() * row.height() / 2000);
    const Style style = Style::of(Theme::dark, canvas().devicePixelRatioF());
    const auto column = Levels(pictures().pictures().front()).column(row.width() / 2);
    const auto tick_row = static_cast<int>(map_of().y_of(tone_hz) - 1e-3);
    EXPECT_NEAR(column.at(tick_row - row.top()), max_of(column), 0.5);
    EXPECT_EQ(screen.pixelColor(row.left() - style.px(5), tick_row), style.faint_ink);
  }
};

TEST_F(Viewing, OpensFittedAndShowsAToneOnItsTickOnEveryScale) {
  open(SynthSpec{{{10000, -6}}, {}, -70, {}, 48000, 2});
  EXPECT_EQ(view(), (Viewport{{0, 2, 0, 24000}}));
  for (int scale = 0; scale < 5; ++scale) {
    workspace().change([&](ViewState& next) { next.view.scale = static_cast<Scale>(scale); });
    settle();
    expect_true_screen(10000);
  }
}

TEST_F(Viewing, TheRealPointerReachesThroughTheOpenGlWindow) {
  open(sine(3000, -6, 2));
  QCursor::setPos(canvas().mapToGlobal(at(1, 3000)));
  auto* readout = control<QLabel>("Readout");
  EXPECT_TRUE(wait_until([&] { return readout->text().contains("Hz"); }));
  QCursor::setPos(window().mapToGlobal(QPoint(window().width() + 50, 0)));
  EXPECT_TRUE(wait_until([&] { return readout->text().isEmpty(); }));
}

TEST_F(Viewing, WorksWithoutOpenGl) {
  qputenv("HOPSCOPE_NO_GL", "1");
  start();
  qunsetenv("HOPSCOPE_NO_GL");
  open(SynthSpec{{{10000, -6}}, {}, -70, {}, 48000, 2});
  expect_true_screen(10000);
}

TEST_F(Viewing, TheGpuShowsTheSameWithAndWithoutInterop) {
  auto gpu = gpu_or_skip();
  if (!gpu) return;
  for (const char* path : {"cuda-interop", "cuda-upload"}) {
    qputenv("HOPSCOPE_NO_INTEROP", path == std::string("cuda-upload") ? "1" : "0");
    start(BackendChoice::cuda, [gpu] { return gpu; });
    qunsetenv("HOPSCOPE_NO_INTEROP");
    context().gpu.start();
    open(SynthSpec{{{10000, -6}}, {}, -70, {}, 48000, 2});
    ASSERT_TRUE(wait_until([&] { return pictures().path() != "cpu" && window().is_settled(); }));
    for (const QSize size : {QSize(1280, 720), QSize(1700, 1000)}) {
      window().resize(size);
      settle();
      EXPECT_EQ(pictures().path(), path) << pictures().path_reason().toStdString();
      expect_true_screen(10000);
    }
  }
}

TEST_F(Viewing, WheelZoomsAtThePointerDownToSingleFrames) {
  open(mixture());
  const QPoint pointer = at(2, 6000);
  const double seconds = map_of().time_at(pointer.x() * canvas().devicePixelRatioF());
  for (int notch = 0; notch < 60; ++notch) send_wheel(canvas(), pointer, 1);
  settle();
  EXPECT_LT(view().duration_s() * 48000, 16);
  EXPECT_NEAR(map_of().time_at(pointer.x() * canvas().devicePixelRatioF()), seconds, 1e-9);
  EXPECT_EQ(view().high_hz, 24000);
  send_wheel(canvas(), pointer, 2, Qt::AltModifier);
  send_wheel(canvas(), {20, pointer.y()}, 1);
  EXPECT_NEAR(view().high_hz - view().low_hz, 24000 / std::pow(1.3, 3), 1e-6);
  key(Qt::Key_F);
  EXPECT_EQ(view(), (Viewport{{0, 8, 0, 24000}}));
  key(Qt::Key_Backspace);
  EXPECT_LT(view().duration_s(), 1e-3);
}

TEST_F(Viewing, APanComputesOnlyNewColumnsAndALookComputesNone) {
  open(mixture());
  drag(at(2, 4000), at(5, 12000), Qt::LeftButton, Qt::ShiftModifier);
  EXPECT_NEAR(view().start_s, 2, 0.02);
  EXPECT_NEAR(view().high_hz, 12000, 80);
  const Levels before(pictures().pictures().front());
  const auto full_view = pictures().times().frames;
  auto frames = pictures().frames_transformed();
  drag({400, 200}, {360, 200}, Qt::MiddleButton);
  EXPECT_LT(pictures().frames_transformed() - frames, full_view / 10);
  EXPECT_EQ(Levels(pictures().pictures().front()).column(100),
            before.column(100 + qRound(40 * canvas().devicePixelRatioF())));
  const double start_s = view().start_s;
  key(Qt::Key_Right);
  send_wheel(canvas(), {400, 200}, -1, Qt::ShiftModifier);
  settle();
  EXPECT_GT(view().start_s, start_s + 0.5);

  key(Qt::Key_I);  // A smooth picture pads its frames further as the rows get thinner.
  frames = pictures().frames_transformed();
  for (const char* name : {"Colour map", "Scale"}) {
    control<QComboBox>(name)->setFocus();
    key(Qt::Key_Down);
  }
  control<QDoubleSpinBox>("Lowest level")->setValue(-77);
  send_wheel(canvas(), {400, 200}, 2, Qt::AltModifier);
  settle();
  EXPECT_EQ(state().appearance.colormap, Colormap::inferno);
  EXPECT_EQ(pictures().pictures().front().request.view.scale, Scale::log);
  EXPECT_EQ(pictures().db_range().low, -77);
  EXPECT_EQ(pictures().frames_transformed(), frames);
}

TEST_F(Viewing, SlidersEntriesAndKeysChangeTheAnalysisButNotTheView) {
  open(mixture());
  const Viewport zoomed{{1, 7, 500, 9000}};
  context().navigator.set_view(zoomed);
  const auto shown = [&] { return pictures().pictures().front().request.analysis; };
  auto* slider = control<QSlider>("Size slider");
  send_mouse(*slider, QEvent::MouseButtonPress, {slider->width() * 7 / 12, slider->height() / 2}, Qt::LeftButton);
  send_mouse(*slider, QEvent::MouseMove, {slider->width() * 4 / 12, slider->height() / 2}, Qt::LeftButton);
  settle();
  EXPECT_EQ(shown().size, 256) << "The picture follows before the button is released.";
  send_mouse(*slider, QEvent::MouseButtonRelease, {}, Qt::LeftButton);
  control<QDoubleSpinBox>("Size in milliseconds")->setValue(25);
  control<QDoubleSpinBox>("Overlap")->setValue(60);
  canvas().setFocus();
  key(Qt::Key_W);
  EXPECT_EQ(shown(), (Analysis{{WindowType::hamming}, 1200, 480}));
  for (const char* keys : {"]", ",", ",", ".", "Shift+W"}) key(QKeySequence(keys));
  EXPECT_EQ(shown(), (Analysis{{}, 2400, 480}));
  EXPECT_EQ(view(), zoomed);
}

TEST_F(Viewing, ABoxIsMeasuredAdjustedAndCleared) {
  open(SynthSpec{{{3000, -12}, {9000, -3}}, {}, {}, {}, 48000, 4});
  drag(at(1, 1000), at(2, 6000));
  EXPECT_NEAR(context().readings.of_selection()->peak.hz, 3000, 0.01);
  const QRect drawn = map_of().rect_of(state().selection->box).toRect();
  EXPECT_EQ(canvas().screenshot(canvas()).pixelColor(drawn.topLeft()), QColor(Qt::white));
  drag(at(1.5, 6000), at(1.5, 12000));
  EXPECT_NEAR(state().selection->box.high_hz, 12000, 120);
  EXPECT_NEAR(state().selection->box.start_s, 1, 0.01);
  EXPECT_NEAR(context().readings.of_selection()->peak.dbfs, -3, 0.01);
  key(QKeySequence("Ctrl+2"));
  EXPECT_NEAR(control<SpectrumView>("Spectrum")->plot().curves.at(0).spectrum.level_at(9000).value(), -3, 0.01);
  key(Qt::Key_Escape);
  EXPECT_FALSE(context().readings.of_selection());
}

TEST_F(Viewing, TheOverviewAndTheColourBarAreDragged) {
  open(mixture());
  context().navigator.set_view({{0, 2, 0, 24000}});
  auto* strip = window().findChild<OverviewStrip*>();
  const QRect overview = strip->trace_rect();
  const double ratio = canvas().devicePixelRatioF();
  send_drag(*strip, (overview.center() - QPoint(overview.width() * 3 / 8, 0)) / ratio,
            (overview.center() + QPoint(overview.width() / 8, 0)) / ratio);
  settle();
  EXPECT_NEAR(view().start_s, 4, 0.03);
  const DbRange before = pictures().db_range();
  const QRect bar = pictures().layout().colour_bar;
  drag(bar.bottomLeft() / ratio, QPoint(bar.left(), bar.center().y()) / ratio);
  EXPECT_NEAR(pictures().db_range().low, (before.low + before.high) / 2, 1);
  EXPECT_EQ(pictures().db_range().high, before.high);
}

TEST_F(Viewing, AClickOnASweepCellAdoptsIt) {
  open(mixture());
  workspace().change(set_sweep,
                     std::vector{SweepAxis::parse("size=256,1024,4096"), SweepAxis::parse("window=hann,blackman")});
  settle();
  ASSERT_EQ(pictures().pictures().size(), 6);
  click(at(4, 12000, 5));
  EXPECT_EQ(pictures().pictures().size(), 1);
  EXPECT_EQ(state().side().analysis, (Analysis{{WindowType::blackman}, 4096}));
}

TEST_F(Viewing, TheGeneratorShowsEachChangeAtOnce) {
  QTest::mouseClick(control<QPushButton>("Generate a signal"), Qt::LeftButton);
  control<QDoubleSpinBox>("Sine 1 frequency")->setValue(18000);
  settle();
  const Levels levels(pictures().pictures().front());
  EXPECT_NEAR(index_of_max(levels.column(50)), levels.height / 4.0, 1.5);
}

TEST_F(Viewing, CancellingTheGeneratorBringsTheRecordingBack) {
  open({tone_file()});
  add_label(1, 2, "wren");
  context().navigator.set_view({{0.5, 3, 100, 9000}});
  const ViewState before = state();
  key(QKeySequence("Ctrl+G"));
  control<QDoubleSpinBox>("Sample rate")->setValue(8000);
  settle();
  EXPECT_TRUE(state().side().input->spec.synth);
  activate(*dialog());
  press(Qt::Key_Escape);
  activate(window());
  settle();
  EXPECT_EQ(state().side().recording(), before.side().recording());
  EXPECT_EQ(view(), before.view);
  EXPECT_EQ(labels().size(), 1);
  key(QKeySequence("Ctrl+Z"));
  EXPECT_EQ(labels().size(), 0) << "Its undo came back too.";

  key(QKeySequence("Ctrl+G"));
  QTest::mouseClick(control<QPushButton>("Keep"), Qt::LeftButton);
  EXPECT_TRUE(state().side().input->spec.synth);
}

TEST_F(Viewing, ASweepThatDoesNotSuitANewFileEndsWithAMessage) {
  open(mixture());
  workspace().change(set_sweep, std::vector{SweepAxis::parse("size=1ms,5ms")});
  open({scratch.write("slow.wav", wav16(noise(8000), 4000))});
  EXPECT_EQ(state().rate_hz(), 4000);
  EXPECT_EQ(pictures().pictures().size(), 1);
  EXPECT_THAT(banner(), HasSubstr("has ended. Size 1ms is 4 samples at 4000 Hz"));
}

TEST_F(Viewing, AnExceptionInAHandlerBecomesAMessage) {
  QObject::disconnect(qApp, nullptr, &listener, nullptr);
  QMetaObject::invokeMethod(
      &window(),
      [] {
        throw UsageError({Setting{"fft-size"}, " was not expected."});
      },
      Qt::QueuedConnection);
  await_banner("Padding was not expected.");
}

TEST_F(Viewing, TheWaveformIsARowThatSelectsTime) {
  open(SynthSpec{{}, {}, {}, 1, 48000, 1});
  key(Qt::Key_V);
  const QRect row = pictures().layout().rows.at(0).rect;
  ASSERT_EQ(pictures().layout().rows.at(0).kind, Row::Kind::waveform);
  EXPECT_EQ(
      canvas().screenshot(canvas()).pixelColor(static_cast<int>(map_of().x_of(0.5)), row.top() + row.height() / 4),
      pictures().style().accent);
  drag({at(0.2, 0).x(), row.top() + 5}, {at(0.4, 0).x(), row.bottom() - 5});
  EXPECT_NEAR(state().selection->box.end_s, 0.4, 0.01);
  EXPECT_EQ(state().selection->box.high_hz, 24000);
}

TEST_F(Viewing, APresetsNameIsNotTakenWithoutAsking) {
  open(mixture());
  workspace().change(set_analysis, Analysis{.size = 1200, .padded_size = 2048});
  const auto save_as_birds = [&] {
    press(QKeySequence("Ctrl+P"));
    qobject_cast<QInputDialog*>(dialog())->setTextValue("Birds");
    dialog()->accept();
  };
  save_as_birds();
  answer("This name is taken", "Cancel");
  EXPECT_TRUE(context().preferences.get().presets.empty());
  save_as_birds();
  answer("This name is taken", "Replace");
  settle();
  const Preset stored = find_preset("birds", Preferences::load(scratch / "settings.json").presets);
  EXPECT_EQ(SettingsChoice{stored}.resolve(*state().side().recording()).analysis, state().side().analysis);
}

TEST_F(Viewing, TheFirstReleasesLayoutComesBack) {
  program.reset();
  std::filesystem::copy_file(HOPSCOPE_SOURCE_DIR "/tests/stored/0.1.0/settings.json", scratch / "settings.json");
  start();
  EXPECT_EQ(pictures().theme(), Theme::light);
  EXPECT_TRUE(state().shows_waveform);
  open(mixture());
  EXPECT_TRUE(control<QWidget>("Play")->isVisible());
  EXPECT_TRUE(window().panels().is_showing("labels"));
  EXPECT_EQ(banner(), "");
}

TEST_F(Viewing, ADroppedFileOpensAndABadOneLosesNothing) {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(to_text(tone_file()))});
  QDragEnterEvent enter({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window(), &enter);
  QApplication::sendEvent(&window(), &drop);
  settle();
  open({scratch.write("<b>.wav", "<!DOCTYPE html><html></html>")});
  EXPECT_THAT(banner(), HasSubstr("HTML page"));
  EXPECT_EQ(state().side().input->spec.name(), "tone.wav");
}

TEST_F(Viewing, AFileCutOrRemovedWhileOpenGivesAMessage) {
  const auto path = tone_file();
  open({path});
  std::filesystem::resize_file(path, 1000);
  QTest::keyClick(&canvas(), Qt::Key_BracketRight);
  ASSERT_TRUE(wait_until([&] { return banner().find("cut short by another") != std::string::npos; }));
  EXPECT_THAT(banner(), HasSubstr("cut short while it was open"));
  open({tone_file()});
  std::filesystem::remove(path);
  EXPECT_TRUE(wait_until([&] { return banner().find("removed") != std::string::npos; }));
}

TEST_F(Viewing, SlowWorkIsPreviewedAndEndlessWorkRefused) {
  open(sine(1000, 0, 3600));
  std::vector<bool> arrivals;
  const QObject while_here;
  QObject::connect(&pictures(), &PictureModel::pictures_changed, &while_here,
                   [&] { arrivals.push_back(pictures().freshness() == PictureModel::Freshness::exact); });
  workspace().change(set_hop, 2, false);
  ASSERT_TRUE(wait_until([&] { return !arrivals.empty(); }));
  EXPECT_FALSE(arrivals.front());
  EXPECT_FALSE(canvas().is_exact());
  workspace().change(set_analysis, Analysis{.size = 1 << 20, .hop = 1});
  ASSERT_TRUE(wait_until([&] { return !banner().empty(); }));
  EXPECT_THAT(banner(), HasSubstr("the limit is 2e+12; use a larger hop, a smaller size or a shorter time range."));
}

TEST_F(Viewing, AFaultThatTurnsUpWhileDrawingIsTold) {
  std::vector<float> samples(4'000'000);
  samples[3'000'000] = std::nanf("");
  const std::string bytes(reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float));
  open({.path = scratch.write("floats.raw", bytes), .raw = parse_raw_format("f32le", 48000, 1)});
  await_banner("NaN or infinite");
}

TEST_F(Viewing, EveryControlHasATooltipAndANameAndEveryPanelOpens) {
  open(mixture());
  for (int panel = 3; panel <= 7; ++panel) key(QKeySequence(QString("Ctrl+%1").arg(panel)));
  QTest::mouseClick(control<QPushButton>("Race CPU and GPU"), Qt::LeftButton);
  settle();
  int controls = 0;
  for (const QWidget* widget : window().findChildren<QWidget*>()) {
    const std::array kinds{"QPushButton", "QCheckBox", "QComboBox", "QSlider", "QAbstractSpinBox"};
    if (std::none_of(kinds.begin(), kinds.end(), [&](const char* kind) { return widget->inherits(kind); })) continue;
    ++controls;
    EXPECT_FALSE(widget->toolTip().isEmpty() || widget->accessibleName().isEmpty())
        << widget->metaObject()->className();
  }
  EXPECT_GT(controls, 25);
  EXPECT_EQ(window().size(), QSize(1280, 720));
}

TEST_F(Viewing, LayoutThemeAndRecentFilesComeBackAndADamagedFileIsKeptAside) {
  open({tone_file()});
  for (const char* keys : {"Ctrl+T", "Ctrl+3"}) key(QKeySequence(keys));
  window().close();
  start();
  open(mixture());
  EXPECT_TRUE(window().panels().is_showing("inspector"));
  EXPECT_EQ(QApplication::palette().color(QPalette::Base), QColor(Qt::white));
  EXPECT_THAT(Preferences::load(scratch / "settings.json").recent_files,
              testing::ElementsAre((scratch / "tone.wav").string()));
  program.reset();
  scratch.write("settings.json", "{\"version\": 1, \"pres");
  start();
  EXPECT_THAT(banner(), HasSubstr("settings.json.damaged"));
  EXPECT_EQ(scratch.read("settings.json.damaged"), "{\"version\": 1, \"pres");
}

}  // namespace
}  // namespace hopscope::test
