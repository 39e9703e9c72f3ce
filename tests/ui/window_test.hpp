#pragma once

#include <gmock/gmock.h>

#include <QFileDialog>
#include <QLineEdit>
#include <QTest>

#include "tests/support/backend_test.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/wav.hpp"
#include "tests/ui/driving.hpp"
#include "ui/features/first_look/first_look_feature.hpp"
#include "ui/shell/application.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope::test {

/// A change of the active side, as if each of its controls had been set.
inline void set_analysis(ViewState& state, const Analysis& analysis) {
  if (analysis.size != state.side().analysis.size) state.side().size_origin = SizeOrigin::chosen;
  state.side().analysis = analysis;
}

/// A real window on the test display, driven by the events that a user's devices would send.
/// An exception that leaves an event handler fails the test.
class WindowTest : public testing::Test {
 protected:
  void SetUp() override {
    qputenv("XDG_DATA_HOME", (scratch / "data").c_str());
    qputenv("MESA_SHADER_CACHE_DISABLE", "true");  // It would outlive the folder.
    qputenv("XDG_CACHE_HOME", (scratch / "cache").c_str());
    QObject::connect(qobject_cast<Application*>(qApp), &Application::exception_caught, &listener,
                     [](const std::exception_ptr& error) {
                       ADD_FAILURE() << "A handler threw: " << sentence_for(error).toStdString();
                     });
    start();
  }
  void TearDown() override { QCoreApplication::sendPostedEvents(); }

  /// In place of the present one, as after quitting.
  void start(BackendChoice choice = BackendChoice::cpu, const Engine::GpuLoader& load_gpu = {}) {
    program.reset();
    program = std::make_unique<Program>(choice, load_gpu, scratch / "settings.json");
    // Most tests draw their boxes in a band that holds no sound.
    models<FirstLookModels>().look.set_enabled(chooses_first_look);
    window().setWindowState(Qt::WindowNoState);
    window().resize(1280, 720);
    window().show();
    activate(window());
  }
  /// Without a window manager, a dialog that is just closing can take the focus away again. So it keeps asking.
  static void activate(QWidget& widget) {
    ASSERT_TRUE(wait_until([&] {
      widget.activateWindow();
      QGuiApplication::sync();
      return widget.isActiveWindow() || !widget.isVisible();
    }));
  }
  void settle() {
    ASSERT_TRUE(wait_until([&] { return window().is_settled(); })) << banner();
  }
  void open(const InputSpec& spec) {
    window().opener().open(spec);
    settle();
  }
  void open(const SynthSpec& signal) { open({.synth = signal}); }
  std::filesystem::path tone_file(const std::string& name = "tone.wav") const {
    return scratch.write(name, wav16(samples_of(signal_of(sine(3000, -6, 4)))));
  }

  MainWindow& window() { return program->window; }
  Context& context() { return program->context; }
  /// Those that a feature has been given.
  template <class Models>
  Models& models() {
    return *context().of_features.find<Models>();
  }
  Workspace& workspace() { return context().workspace; }
  const ViewState& state() { return context().state(); }
  PictureModel& pictures() { return context().pictures; }
  Canvas& canvas() { return window().canvas(); }
  Viewport view() { return state().view; }
  std::vector<Label> labels() { return context().labels.labels()->to_set().labels; }
  FigureCommand figure_on_show() { return {.panels = window().saver().panels_on_show()}; }
  std::string banner() { return window().banner().text().toStdString(); }
  void await_banner(const std::string& words) {
    EXPECT_TRUE(wait_until([&] { return banner().find(words) != std::string::npos; }))
        << words << " is not in: " << banner();
  }
  template <class Widget>
  Widget* control(const QString& name) {
    return find_control<Widget>(window(), name);
  }

  /// It must be in sight.
  void press_button(const QString& name) {
    const auto buttons = window().findChildren<QAbstractButton*>();
    const auto found = std::ranges::find_if(
        buttons, [&](const QWidget* one) { return one->isVisible() && one->accessibleName() == name; });
    ASSERT_NE(found, buttons.end()) << name.toStdString();
    QTest::mouseClick(*found, Qt::LeftButton, {}, {8, (*found)->height() / 2});
    settle();
  }

  void click_on_card(const QString& action_text) {
    const QRect picture = pictures().layout().pictures_span();
    for (int y = picture.top(); y < picture.bottom(); y += 8) {
      for (int x = picture.left(); x < picture.right(); x += 8) {
        const QAction* const action = canvas().card_action_at(QPointF(x, y)).value_or(nullptr);
        if (action != nullptr && action->iconText().startsWith(action_text))
          return click((QPointF(x + 1, y + 1) / canvas().devicePixelRatioF()).toPoint());
      }
    }
    FAIL() << "No card has " << action_text.toStdString();
  }

  RowMap map_of(int picture = 0) { return {pictures().layout().rows_of(Row::Kind::picture).at(picture).rect, view()}; }
  /// In the canvas's logical pixels.
  QPoint at(double seconds, double hz, int picture = 0) {
    const RowMap map = map_of(picture);
    return (QPointF(map.x_of(seconds), map.y_of(hz)) / canvas().devicePixelRatioF()).toPoint();
  }
  /// Does not wait for what it starts.
  void press(const QKeySequence& keys) {
    QTest::keySequence(QApplication::focusWidget() != nullptr ? QApplication::focusWidget() : &window(), keys);
  }
  void key(const QKeySequence& keys) {
    press(keys);
    settle();
  }
  void drag(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton, Qt::KeyboardModifiers modifiers = {}) {
    send_drag(canvas(), from, to, button, modifiers);
    settle();
  }
  void click(QPoint position) { drag(position, position); }
  /// Draws a box, labels it and types its name.
  void add_label(double start_s, double end_s, const QString& name) {
    drag(at(start_s, 1000), at(end_s, 6000));
    key(QKeySequence("Ctrl+B"));
    QTest::keyClicks(QApplication::focusWidget(), name);
    key(Qt::Key_Return);
  }

  /// Null where none is showing.
  QDialog* dialog() {
    for (QDialog* one : window().findChildren<QDialog*>(Qt::FindDirectChildrenOnly)) {
      if (one->isVisible()) return one;
    }
    return nullptr;
  }
  /// Waits for the question, and clicks one of its buttons.
  void answer(const QString& question, const QString& button) {
    ASSERT_TRUE(wait_until([&] { return dialog() != nullptr; })) << question.toStdString();
    ASSERT_EQ(dialog()->accessibleName(), question);
    QTest::mouseClick(find_control<QPushButton>(*dialog(), button), Qt::LeftButton);
    if (dialog() == nullptr && window().isVisible()) activate(window());
  }
  void choose_file(const std::filesystem::path& path) {
    ASSERT_TRUE(wait_until([&] { return qobject_cast<QFileDialog*>(dialog()) != nullptr; }));
    auto* files = qobject_cast<QFileDialog*>(dialog());
    files->findChild<QLineEdit*>("fileNameEdit")->setText(to_text(path));
    static_cast<QDialog*>(files)->accept();
    if (window().isVisible()) activate(window());
  }

  bool chooses_first_look = false;
  Scratch scratch;
  QObject listener;
  std::unique_ptr<Program> program;
};

}  // namespace hopscope::test
