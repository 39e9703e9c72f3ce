#include "engine/dsp/methods.hpp"
#include "ui/canvas/screen_overlays.hpp"

namespace hopscope {
namespace {

constexpr int guide_alpha = 70;
constexpr int most_harmonics = 40;

/// A crosshair on every row, and on the one under the pointer the peak that it snaps to.
class PointerOverlay final : public Overlay {
 public:
  PointerOverlay(const Readings& readings, const MarkModel& marks) : readings_(readings), marks_(marks) {}

  void paint(Ink& ink, const RowView& view) const override {
    const auto& spot = readings_.pointer();
    if (!spot || (view.pane.own && spot->pane != view.row.pane)) return;
    paint_time_line(ink, view, spot->seconds, view.line_colour(guide_alpha));
    if (!view.row.is_picture()) return;

    const RowMap map = view.map();
    const double y = std::floor(map.y_of(spot->hz));
    if (y >= map.rect.top() && y < map.rect.bottom()) {
      ink.painter().fillRect(QRectF(map.rect.left(), y, map.rect.width(), view.style.hairline()),
                             view.line_colour(guide_alpha));
    }
    if (marks_.marks().window_extent) paint_window_extent(ink, view, *spot);

    const auto& reading = readings_.at_pointer();
    const bool is_under_pointer = spot->pane == view.row.pane && spot->signal.channel == view.row.channel;
    if (is_under_pointer && reading && reading->peak) paint_peak(ink, view, reading->spot, *reading->peak);
  }

 private:
  /// One window's length, by the width of a tone's line.
  static void paint_window_extent(Ink& ink, const RowView& view, const Spot& spot) {
    const Analysis& analysis = view.pane.analysis;
    const double length_s = analysis.size / static_cast<double>(view.pane.input->recording->rate_hz());
    const double width_hz = method_info(analysis.method).line_width_bins(analysis) / length_s;
    const Box extent{.start_s = spot.seconds - length_s / 2,
                     .end_s = spot.seconds + length_s / 2,
                     .low_hz = spot.hz - width_hz / 2,
                     .high_hz = spot.hz + width_hz / 2};
    ink.outline(view.rect_of(extent), view.row.rect, mark_colour);
  }

  /// Up to where they crowd, and numbered while there is room.
  static void paint_harmonics(Ink& ink, const RowView& view, double x, double fundamental_hz) {
    const RowMap map = view.map();
    const Style& style = view.style;
    for (int number = 2; number <= most_harmonics; ++number) {
      const double y = map.y_of(number * fundamental_hz);
      const double spacing = map.y_of((number - 1) * fundamental_hz) - y;
      if (y < map.rect.top() || spacing < style.px(3)) break;
      ink.painter().fillRect(QRectF(x - style.px(26), std::floor(y), style.px(52), style.px(1)), mark_colour);
      if (spacing >= style.px(19))
        ink.chip(QString::number(number), {x - style.px(54), y - style.px(9)}, map.rect, mark_colour);
    }
  }

  void paint_peak(Ink& ink, const RowView& view, const Spot& spot, const Peak& peak) const {
    const RowMap map = view.map();
    const Style& style = view.style;
    const QPointF at(map.x_of(spot.seconds), std::clamp(map.y_of(peak.hz), map.rect.top(), map.rect.bottom()));
    if (at.x() < map.rect.left() || at.x() > map.rect.right()) return;  // It was read before a zoom.
    const bool has_harmonics = marks_.marks().harmonics && !view.pane.frequencies().is_complex;
    if (has_harmonics) paint_harmonics(ink, view, at.x(), peak.hz);

    QPainter& painter = ink.painter();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(mark_colour, 1.6 * style.scale));
    painter.drawEllipse(at, 4.5 * style.scale, 4.5 * style.scale);
    painter.setRenderHint(QPainter::Antialiasing, false);
    ink.chip(peak_text(peak, spot.scale(), view.scene.appearance),
             at + QPointF(style.px(has_harmonics ? 30 : 10), -style.px(28)), map.rect);
  }

  const Readings& readings_;
  const MarkModel& marks_;
};

}  // namespace

std::unique_ptr<Overlay> make_pointer_overlay(const Readings& readings, const MarkModel& marks) {
  return std::make_unique<PointerOverlay>(readings, marks);
}

}  // namespace hopscope
