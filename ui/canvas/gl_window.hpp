#pragma once

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QPainter>
#include <QWindow>
#include <functional>

namespace hopscope {

/// Desktop OpenGL 3.3.
QSurfaceFormat opengl_format();

/// A native child window that paints with OpenGL, and lets all input through to the widgets beneath it.
///
/// With a QOpenGLWidget, Qt would copy and present the whole top-level window for each picture, which takes many times
/// longer than the analysis. QOpenGLWindow would put each repaint off by 5 ms.
class GlWindow final : public QWindow {
 public:
  /// `paint` works in device pixels, with the context current.
  explicit GlWindow(std::function<void(QPainter&)> paint);

  /// For releasing GL resources outside `paint`, even once the window has closed.
  bool make_current() { return context_.makeCurrent(&offscreen_); }
  /// Calls that come before the event loop's next turn make one repaint.
  void repaint();
  /// Paints into memory. Null if the context is lost.
  QImage image();

 protected:
  void exposeEvent(QExposeEvent* /*event*/) override { repaint(); }
  void resizeEvent(QResizeEvent* /*event*/) override { repaint(); }
  bool event(QEvent* event) override;

 private:
  void paint();

  std::function<void(QPainter&)> paint_;
  QOffscreenSurface offscreen_;
  QOpenGLContext context_;
  bool repaint_posted_ = false;
};

}  // namespace hopscope
