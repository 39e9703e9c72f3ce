#include "ui/canvas/overlays.hpp"

#include "engine/dsp/format.hpp"
#include "engine/measure/window_figures.hpp"

namespace hopscope {
namespace {

const QColor guide_colour(255, 255, 255, 70);
const QColor mark_colour(0x7FD8FF);

/// The width that a tone's line has under this window: its equivalent noise bandwidth, in bins.
double line_width_bins(const Analysis& analysis) {
  if (analysis.method == Method::multitaper) return 2 * analysis.nw;
  return noise_bandwidth_bins(make_window(analysis.window, 64));
}

}  // namespace

QString signed_number(double value, int decimals) {
  const double step = std::pow(10, -decimals);
  return QString::number(std::round(value / step) * step + 0.0, 'f', decimals).replace('-', "−");
}

QString peak_text(const Peak& peak, double a4_hz) {
  return QString("%1 Hz   %2 dBFS   %3")
      .arg(signed_number(peak.hz, 2), signed_number(peak.dbfs, 2),
           QString::fromStdString(format_note(peak.hz, a4_hz)).replace('-', "−"))
      .trimmed();
}

void OverlayPainter::histogram(const LevelHistogram& levels, DbRange range) {
  const QRect& area = layout_.histogram;
  const int first = std::max(1, LevelHistogram::bin_of(static_cast<float>(range.low)));
  const int last = std::max(first, LevelHistogram::bin_of(static_cast<float>(range.high)));
  const double most = *std::max_element(levels.counts.begin() + first, levels.counts.begin() + last + 1);
  const auto y_of = [&](int bin) {
    return area.top() +
           qRound(area.height() * std::clamp((range.high - bin - floor_db) / (range.high - range.low), 0.0, 1.0));
  };
  QColor fill = style_.faint_ink;
  fill.setAlpha(110);
  for (int bin = first; bin <= last && most > 0; ++bin) {
    // The root keeps the few loud pixels visible beside the many quiet ones.
    const int length = static_cast<int>(std::ceil(area.width() * std::sqrt(levels.counts.at(bin) / most)));
    painter_.fillRect(area.right() + 1 - length, y_of(bin + 1), length, y_of(bin) - y_of(bin + 1), fill);
  }
  const QRect& bar = layout_.colour_bar;
  for (const int y : {bar.top() - style_.px(3), bar.bottom() + 1}) {
    painter_.fillRect(bar.left() - style_.px(3), y, bar.width() + 2 * style_.px(3), style_.px(3), style_.ink);
  }
}

void OverlayPainter::vertical(const LaneMap& map, double seconds, const QColor& colour) {
  const double x = std::floor(map.x_of(seconds));
  if (x >= map.rect.left() && x < map.rect.right())
    painter_.fillRect(QRectF(x, map.rect.top(), style_.px(0.9), map.rect.height()), colour);
}

void OverlayPainter::horizontal(const LaneMap& map, double hz, const QColor& colour) {
  const double y = std::floor(map.y_of(hz));
  if (y >= map.rect.top() && y < map.rect.bottom())
    painter_.fillRect(QRectF(map.rect.left(), y, map.rect.width(), style_.px(0.9)), colour);
}

void OverlayPainter::selection(const LaneMap& map, const Box& box) {
  const QRectF rect = map.rect_of(box);
  painter_.fillRect(rect, QColor(255, 255, 255, 22));
  figure_.outline(rect, Qt::white);
  const double half = style_.px(2);
  for (const QPointF corner : {rect.topLeft(), rect.topRight(), rect.bottomLeft(), rect.bottomRight()}) {
    painter_.fillRect(QRectF(std::round(corner.x()) - half, std::round(corner.y()) - half, 2 * half + 1, 2 * half + 1),
                      Qt::white);
  }
}

void OverlayPainter::crosshair(const LaneMap& map, const Spot& spot, const Pane& pane, const Marks& marks) {
  vertical(map, spot.seconds, guide_colour);
  horizontal(map, spot.hz, guide_colour);
  if (!marks.window_extent) return;
  const double half_s = pane.analysis.size / 2.0 / pane.input->recording->rate_hz();
  const double half_hz = line_width_bins(pane.analysis) / (4 * half_s);
  figure_.outline(map.rect_of({spot.seconds - half_s, spot.seconds + half_s, spot.hz - half_hz, spot.hz + half_hz}),
                  mark_colour);
}

void OverlayPainter::peak(const LaneMap& map, const Spot& spot, const Peak& peak, const Marks& marks) {
  const QPointF at(map.x_of(spot.seconds), std::clamp(map.y_of(peak.hz), map.rect.top(), map.rect.bottom()));
  for (int number = 2; marks.harmonics && number <= 40; ++number) {
    const double y = map.y_of(number * peak.hz);
    const double spacing = map.y_of((number - 1) * peak.hz) - y;
    if (y < map.rect.top() || spacing < style_.px(3)) break;
    painter_.fillRect(QRectF(at.x() - style_.px(26), std::floor(y), style_.px(52), style_.px(1)), mark_colour);
    if (spacing >= style_.px(19))
      figure_.chip(QString::number(number), {at.x() - style_.px(54), y - style_.px(9)}, map.rect, mark_colour);
  }
  painter_.setRenderHint(QPainter::Antialiasing);
  painter_.setBrush(Qt::NoBrush);
  painter_.setPen(QPen(mark_colour, 1.6 * style_.scale));
  painter_.drawEllipse(at, 4.5 * style_.scale, 4.5 * style_.scale);
  painter_.setRenderHint(QPainter::Antialiasing, false);
  figure_.chip(peak_text(peak, scene_.appearance.a4_hz),
               at + QPointF(style_.px(marks.harmonics ? 30 : 10), -style_.px(28)), map.rect);
}

void OverlayPainter::marks(const Workspace& workspace, const Readings& readings, const Marks& marks, int pointer_lane) {
  for (int index = 0; index < std::ssize(layout_.lanes); ++index) {
    const auto& lane = layout_.lanes[index];
    const Pane& pane = scene_.panes[lane.pane];
    const LaneMap map{lane.rect, scene_.view};
    painter_.save();
    painter_.setClipRect(lane.rect);
    if (const auto& chosen = workspace.selection()) {
      if (pane.lanes.size() == 1 || chosen->channel == lane.channel) selection(map, chosen->box);
    } else if (workspace.cursor_s() > 0) {
      vertical(map, workspace.cursor_s(), QColor(255, 255, 255, 170));
    }
    if (marks.zoom_box) figure_.outline(map.rect_of(*marks.zoom_box), mark_colour);
    if (marks.playhead_s) vertical(map, *marks.playhead_s, mark_colour);
    if (const auto& spot = readings.pointer()) {
      crosshair(map, *spot, pane, marks);
      const auto& reading = readings.at_pointer();
      if (index == pointer_lane && reading && reading->peak) peak(map, reading->spot, *reading->peak, marks);
    }
    if (!marks.badge.isEmpty())
      figure_.chip(marks.badge, map.rect.topLeft() + QPointF(1, 1) * style_.px(4), map.rect, QColor(0xFFD479));
    painter_.restore();
  }
}

}  // namespace hopscope
