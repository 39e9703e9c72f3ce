#pragma once

#include <gmock/gmock.h>

#include <QTest>

#include "tests/support/backend_test.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/wav.hpp"
#include "tests/ui/driving.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope::test {

/// A real window on the test display, driven by the events that a user's devices would send.
class WindowTest : public testing::Test {
 protected:
  void SetUp() override { start(std::make_unique<Engine>(BackendChoice::cpu)); }
  void TearDown() override { window.reset(); }

  void start(std::unique_ptr<Engine> new_engine) {
    window.reset();
    qputenv("XDG_DATA_HOME", (scratch / "data").c_str());
    engine = std::move(new_engine);
    window = std::make_unique<MainWindow>(*engine, scratch / "settings.json");
    window->resize(1280, 720);
    window->show();
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
  }
  void settle() {
    ASSERT_TRUE(wait_until([&] { return window->is_settled(); })) << window->banner().text().toStdString();
  }
  void open(const InputSpec& spec) {
    window->open(spec);
    settle();
  }
  void open(const SynthSpec& signal) { open({{}, {}, signal}); }
  std::filesystem::path tone_file(const std::string& name = "tone.wav") const {
    return scratch.write(name, wav16(samples_of(signal_of(sine(3000, -6, 4)))));
  }

  Workspace& workspace() { return window->workspace(); }
  Canvas& canvas() { return window->canvas(); }
  Viewport view() { return workspace().view(); }
  std::string banner() { return window->banner().text().toStdString(); }
  template <class Widget>
  Widget* control(const QString& name) {
    return find_control<Widget>(*window, name);
  }

  /// In the canvas's logical pixels.
  QPoint at(double seconds, double hz, int lane = 0) {
    const LaneMap map = canvas().map_of(lane);
    return (QPointF(map.x_of(seconds), map.y_of(hz)) / canvas().devicePixelRatioF()).toPoint();
  }
  void key(const QKeySequence& keys) {
    QTest::keySequence(QApplication::focusWidget() != nullptr ? QApplication::focusWidget() : window.get(), keys);
    settle();
  }
  void drag(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton, Qt::KeyboardModifiers modifiers = {}) {
    send_drag(canvas(), from, to, button, modifiers);
    settle();
  }
  void click(QPoint position) { drag(position, position); }

  Scratch scratch;
  std::unique_ptr<Engine> engine;
  std::unique_ptr<MainWindow> window;
};

}  // namespace hopscope::test
