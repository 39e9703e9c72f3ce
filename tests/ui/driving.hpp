#pragma once

#include <QApplication>
#include <QDeadlineTimer>
#include <QMouseEvent>
#include <QWheelEvent>

#include "ui/window/main_window.hpp"

/// Input events and waiting, for the interface tests and the window benchmarks.
namespace hopscope::test {

/// What a run of the program consists of.
struct Program {
  Program(BackendChoice choice, const Engine::GpuLoader& load_gpu, const std::filesystem::path& preferences_path)
      : engine(choice, load_gpu), context(engine, {.preferences_path = preferences_path}), window(context) {}

  Engine engine;
  Context context;
  MainWindow window;
};

/// Runs the event loop until the condition holds. The limit only ends a run that has hung.
inline bool wait_until(const std::function<bool()>& condition) {
  const QDeadlineTimer deadline(60'000);
  QTimer heartbeat;
  heartbeat.start(20);
  for (QCoreApplication::processEvents(); !condition();
       QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents)) {
    if (deadline.hasExpired()) return false;
  }
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  return true;
}

template <class Widget>
Widget* find_control(const QWidget& window, const QString& accessible_name) {
  for (Widget* widget : window.findChildren<Widget*>()) {
    if (widget->accessibleName() == accessible_name) return widget;
  }
  throw std::runtime_error("No control is named " + accessible_name.toStdString());
}

inline void send_mouse(QWidget& widget, QEvent::Type type, QPoint position, Qt::MouseButton button,
                       Qt::KeyboardModifiers modifiers = {}) {
  QMouseEvent event(type, position, widget.mapToGlobal(position), type == QEvent::MouseMove ? Qt::NoButton : button,
                    type == QEvent::MouseButtonRelease ? Qt::NoButton : button, modifiers);
  QApplication::sendEvent(&widget, &event);
}

inline void send_drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton,
                      Qt::KeyboardModifiers modifiers = {}) {
  send_mouse(widget, QEvent::MouseButtonPress, from, button, modifiers);
  for (const QPoint position : {(from + to) / 2, to})
    send_mouse(widget, QEvent::MouseMove, position, button, modifiers);
  send_mouse(widget, QEvent::MouseButtonRelease, to, button, modifiers);
}

inline void send_wheel(QWidget& widget, QPoint position, int notches, Qt::KeyboardModifiers modifiers = {}) {
  QWheelEvent event(position, widget.mapToGlobal(position), {}, {0, 120 * notches}, Qt::NoButton, modifiers,
                    Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
}

}  // namespace hopscope::test
