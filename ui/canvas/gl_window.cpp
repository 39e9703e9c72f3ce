#include "ui/canvas/gl_window.hpp"

#include <QGuiApplication>
#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions>
#include <QOpenGLPaintDevice>

namespace hopscope {
namespace {

constexpr QEvent::Type repaint_event = QEvent::User;

}  // namespace

GlWindow::GlWindow(std::function<void(QPainter&)> paint) : paint_(std::move(paint)) {
  setSurfaceType(OpenGLSurface);
  setFormat(opengl_format());
  setFlags(Qt::WindowTransparentForInput | Qt::WindowDoesNotAcceptFocus);
  // Qt 6.4 ignores the first flag on Wayland. There a mask limits only input, and an empty one means no limit.
  if (QGuiApplication::platformName().startsWith("wayland")) setMask(QRegion(-1, -1, 1, 1));
  offscreen_.setFormat(opengl_format());
  offscreen_.create();
  context_.setFormat(opengl_format());
  context_.create();
}

void GlWindow::repaint() {
  if (!std::exchange(repaint_posted_, true)) QCoreApplication::postEvent(this, new QEvent(repaint_event));
}

bool GlWindow::event(QEvent* event) {
  if (event->type() != repaint_event) return QWindow::event(event);
  repaint_posted_ = false;
  if (isExposed() && context_.makeCurrent(this)) {
    paint();
    context_.swapBuffers(this);
  }
  return true;
}

QImage GlWindow::image() {
  if (!make_current()) return {};
  QOpenGLFramebufferObject memory(size() * devicePixelRatio(), QOpenGLFramebufferObject::CombinedDepthStencil);
  memory.bind();
  paint();
  return memory.toImage().convertToFormat(QImage::Format_RGB32);
}

void GlWindow::paint() {
  QOpenGLPaintDevice device(size() * devicePixelRatio());
  context_.functions()->glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  QPainter painter(&device);
  paint_(painter);
}

QSurfaceFormat opengl_format() {
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  format.setStencilBufferSize(8);  // QPainter fills and clips with it.
  format.setSwapInterval(0);       // Waiting for the display would hold up the GUI thread, and the next input with it.
  return format;
}

}  // namespace hopscope
