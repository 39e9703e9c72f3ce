#pragma once

#include <QRect>

#include "engine/picture/picture.hpp"
#include "engine/waveform/tracer.hpp"
#include "ui/figure/scene.hpp"
#include "ui/figure/style.hpp"

namespace hopscope {

/// `bare` is the pictures alone; `screen` leaves room for a histogram beside the colour bar.
enum class Framing { bare, figure, screen };

struct PlacedRow : Row {
  int pane = 0;  ///< In Scene::panes.
  QRect rect;
};

/// Where everything goes, in device pixels. Margins never depend on the view, so no pan or zoom resizes a picture.
struct FigureLayout {
  std::vector<PlacedRow> rows;  ///< Pane by pane, top first. Empty where the size leaves no room for them.
  std::vector<QRect> panes;
  QRect header;
  QRect legend;  ///< Of the hues, under the header. Empty without them.
  /// One for all panes, or one for each where they have their own ranges. One that is not shown has no width.
  std::vector<QRect> colour_bars;
  QRect colour_bar;  ///< That of the active pane.
  QRect histogram;
  bool is_compact = false;  ///< Its margins hold their text and no more.

  static FigureLayout of(const Scene& scene, QSize size, const Style& style, Framing framing);

  bool empty() const { return rows.empty(); }
  bool is_bare() const { return colour_bars.empty(); }
  /// Around all the panes.
  QRect span() const;
  /// Around the pictures of one pane, or of all.
  QRect pictures_span(std::optional<int> pane = std::nullopt) const;
  std::vector<PlacedRow> rows_of(Row::Kind kind) const;
  /// Around the waveforms of each pane that has any.
  std::vector<QRect> waveform_spans() const;
  /// In `rows`.
  std::optional<std::size_t> row_at(QPointF position) const;

  /// One for each row of that kind, in order.
  std::vector<PictureRequest> picture_requests(const Scene& scene) const;
  std::vector<TraceRequest> trace_requests(const Scene& scene) const;
};

/// Between a row's device pixels and time and frequency.
struct RowMap {
  QRectF rect;
  Viewport view;

  double x_of(double seconds) const { return rect.left() + view.fraction_of_time(seconds) * rect.width(); }
  double y_of(double hz) const { return rect.bottom() - view.fraction_of_frequency(hz) * rect.height(); }
  double time_at(double x) const { return view.time_at((x - rect.left()) / rect.width()); }
  double frequency_at(double y) const { return view.frequency_at((rect.bottom() - y) / rect.height()); }
  /// Cut to a little beyond the row, which keeps coordinates small at any zoom.
  QRectF rect_of(const Box& box) const;
};

}  // namespace hopscope
