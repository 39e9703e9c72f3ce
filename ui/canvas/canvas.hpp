#pragma once

#include <QTimer>

#include "ui/canvas/canvas_models.hpp"
#include "ui/canvas/card.hpp"
#include "ui/canvas/surface.hpp"
#include "ui/figure/overlay.hpp"

namespace hopscope {

/// The figure on screen. It only paints what the models hold; Gestures gives it its behaviour.
class Canvas : public QWidget {
  Q_OBJECT
 public:
  explicit Canvas(CanvasModels& models, QWidget* parent = nullptr);

  /// Whether the exact pictures for the present settings have been painted.
  bool is_exact() const;
  /// A picture of the canvas, or of a widget that contains it. QWidget::grab leaves out what OpenGL paints.
  QImage screenshot(QWidget& whole) const;
  /// What the overlays have at a position in device pixels, topmost first.
  std::vector<Hit> hits_at(QPointF position) const;

  /// A feature's own marks, which lie right on the pictures, under all others.
  void add_overlay(std::unique_ptr<Overlay> overlay) { overlays_.insert(overlays_.begin(), std::move(overlay)); }
  /// Cards lie above all else.
  void add_card(CardSource source) { cards_->add(std::move(source)); }
  /// As CardOverlay::action_at.
  std::optional<QAction*> card_action_at(QPointF position) const;
  /// For when an overlay has changed.
  void repaint_unless_picture_is_due();

 Q_SIGNALS:
  /// At the end of each painting.
  void painted();
  /// Once for each set of exact pictures, after they have reached the screen.
  void exact_painted();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void use_surface(const QString& opengl_problem);
  void tell_size();
  void follow_layout();
  bool would_be_blank() const;
  void paint(QPainter& painter);
  void draw_pictures(QPainter& painter, const std::vector<DbRange>& ranges);

  CanvasModels& models_;
  PictureModel& pictures_;
  Overlays overlays_;
  CardOverlay* cards_ = nullptr;  ///< The last of those.
  std::unique_ptr<Surface> surface_;
  QTimer late_paint_;
  bool is_about_to_repaint_ = false;
  bool could_draw_ = true;  ///< The surface took the pictures in the last painting.
  std::uint64_t awaited_serial_ = 0;
  std::uint64_t painted_serial_ = 0;
};

}  // namespace hopscope
