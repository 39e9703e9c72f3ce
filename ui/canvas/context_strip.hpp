#pragma once

#include "engine/measure/envelope.hpp"
#include "ui/canvas/canvas.hpp"

namespace hopscope {

/// Above the canvas: the whole recording with a draggable box around the view, and the waveform on the pictures' own
/// time axis. Either can be hidden.
class ContextStrip : public QWidget {
  Q_OBJECT
 public:
  ContextStrip(Workspace& workspace, Canvas& canvas, QWidget* parent = nullptr);

  void show_overview(bool shown);
  void show_waveform(bool shown);
  void set_theme(Theme theme);
  /// In device pixels.
  QRect overview_rect() const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  struct TraceRequest {
    Signal signal;
    double start_s;
    double end_s;
    QRect rect;
    bool operator==(const TraceRequest&) const = default;
  };
  struct Trace {
    TraceRequest request;
    std::vector<Extremes> pixels;
  };

  void refresh();
  LaneMap overview_map() const { return {overview_rect(), {workspace_.limits()}}; }
  Style style() const { return Style::of(theme_, devicePixelRatioF()); }

  Workspace& workspace_;
  Canvas& canvas_;
  Theme theme_ = Theme::dark;
  bool overview_ = true;
  bool waveform_ = false;
  std::vector<TraceRequest> requests_;
  std::vector<Trace> traces_;
  QImage traces_image_;
  Qt::Edges dragged_edges_;
  double grab_offset_s_ = 0;
  std::vector<std::pair<Signal, Envelope>> envelopes_;  ///< Only the task touches these.
  BackgroundTask task_;
};

}  // namespace hopscope
