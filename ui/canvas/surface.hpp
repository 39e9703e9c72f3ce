#pragma once

#include <QPainter>
#include <QWidget>
#include <functional>

#include "ui/figure/palette.hpp"

namespace hopscope {

/// A picture and where it goes, in device pixels. One made for an earlier view is stretched to its place.
struct Placement {
  const Picture* picture;
  QRectF target;
  QRect clip;
  DbRange range;
};

/// What the canvas paints on: OpenGL where there is a usable one, otherwise plain memory.
class Surface {
 public:
  struct Client {
    /// The painter works in device pixels.
    std::function<void(QPainter&)> paint;
    /// From now on pictures must be in host memory.
    std::function<void(const QString& reason)> on_no_interop;
    std::function<void(const QString& reason)> on_unusable;
  };

  virtual ~Surface() = default;
  virtual QWidget& widget() = 0;
  /// Paints again soon.
  virtual void repaint() = 0;
  /// What it shows, in device pixels, where QWidget::grab would miss that. Otherwise null.
  virtual QImage image() { return {}; }
  /// Only inside Client::paint.
  virtual void draw(QPainter& painter, const std::vector<Placement>& placements, const Palette& palette) = 0;
};

/// Empty where desktop OpenGL 3.3 can be used; otherwise why not.
QString opengl_problem();
std::unique_ptr<Surface> make_gl_surface(QWidget* parent, Surface::Client client);
std::unique_ptr<Surface> make_raster_surface(QWidget* parent, Surface::Client client);

}  // namespace hopscope
