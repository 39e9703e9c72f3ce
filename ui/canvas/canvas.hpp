#pragma once

#include <QTimer>

#include "engine/session/live_renderer.hpp"
#include "ui/canvas/overlays.hpp"
#include "ui/canvas/surface.hpp"
#include "ui/model/label_store.hpp"

namespace hopscope {

/// The spectrogram on screen. It lays the workspace out, asks for its pictures, and paints the latest ones.
class Canvas : public QWidget {
  Q_OBJECT
 public:
  Canvas(Workspace& workspace, LabelStore& labels, Readings& readings, Engine& engine, QWidget* parent = nullptr);

  const Scene& scene() const { return scene_; }
  const FigureLayout& figure_layout() const { return layout_; }
  const std::vector<Picture>& pictures() const { return pictures_; }
  DbRange db_range() const;
  /// Whether the exact pictures for the present settings have been painted.
  bool is_exact() const { return painted_serial_ == serial_ && !pictures_.empty(); }
  /// The active side's hop, or what an automatic one comes to in this view.
  std::int64_t shown_hop() const;
  /// Of the latest pictures.
  StageTimes times() const;
  /// Frames transformed since the canvas was made.
  std::int64_t frames_transformed() const { return frames_transformed_; }
  /// "cuda-interop", "cuda-upload" or "cpu", and why it is not a better one.
  QString path() const;
  QString path_reason() const;
  /// A picture of the canvas, or of a widget that contains it. QWidget::grab leaves out what OpenGL paints.
  QImage screenshot(QWidget& whole) const;

  void set_theme(Theme theme);
  void edit_marks(const std::function<void(Marks&)>& change);
  /// In device pixels; nothing when the pointer has left.
  void set_pointer(std::optional<QPointF> position);
  /// The lane at a position in device pixels, or -1.
  int lane_at(QPointF position) const;
  LaneMap map_of(int lane) const { return {layout_.lanes.at(lane).rect, workspace_.view()}; }
  /// Moves the view by whole device pixels, so that cached columns stay valid.
  void pan_pixels(double across, double up);
  /// Scrolls by whole pixels, past the limits if need be, to put a time at this fraction of the width.
  void scroll_to(double seconds, double fraction);

  /// Asks for the pictures again even if nothing changed, as when the back end has.
  void redo();
  void cancel();

 Q_SIGNALS:
  void laid_out();
  void pictures_arrived(bool exact);
  void exact_painted();
  void progressed(double fraction);
  void failed(const QString& sentence);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void use_surface(const QString& opengl_problem);
  void refresh();
  void receive(LiveRenderer::Result result);
  void paint(QPainter& painter);
  void read_pointer();
  LevelHistogram levels() const;

  Workspace& workspace_;
  LabelStore& labels_;
  Readings& readings_;
  Engine& engine_;
  Theme theme_ = Theme::dark;
  Style style_;
  Scene scene_;
  FigureLayout layout_;
  Marks marks_;
  std::optional<QPointF> pointer_;
  QString upload_reason_;  ///< Why pictures must pass through host memory, if they must.
  std::unique_ptr<Surface> surface_;
  QTimer late_paint_;

  std::vector<PictureRequest> requests_;
  std::vector<Picture> pictures_;
  std::uint64_t serial_ = 0;  ///< Of the latest request.
  std::uint64_t exact_serial_ = 0;
  std::uint64_t painted_serial_ = 0;
  std::int64_t frames_transformed_ = 0;
  LiveRenderer renderer_;
};

}  // namespace hopscope
