#include "ui/figure/figure_painter.hpp"

#include <QFontMetricsF>

#include "ui/figure/palette.hpp"

namespace hopscope {
namespace {

constexpr double major_tick = 5;
constexpr double minor_tick = 2.5;
constexpr double label_pitch = 44;  ///< Between labels on a vertical axis.

/// The pixel that holds this fraction of a length; the far edge counts as the last pixel.
int pixel_at(double fraction, int length) {
  return std::clamp(static_cast<int>(fraction * length + 1e-6), 0, length - 1);
}

}  // namespace

QString display_text(const std::string& utf8) {
  QString text = QString::fromStdString(utf8);
  for (QChar& c : text) {
    if (c.category() == QChar::Other_Control || c.unicode() >= 0xFFFE) c = ' ';
  }
  return text;
}

bool shows_on(const Label& label, const Pane& pane, Channel lane) {
  return pane.lanes.size() == 1 || std::clamp(label.channel, 1, static_cast<int>(pane.lanes.size())) == lane.index + 1;
}

void FigurePainter::text(const QString& text, const QRectF& box, Qt::Alignment alignment, const QColor& colour,
                         bool bold) {
  painter_.setFont(style_.font(12, bold));
  painter_.setPen(colour);
  const QFontMetricsF metrics(painter_.font());
  const QString shown =
      metrics.horizontalAdvance(text) > box.width() ? metrics.elidedText(text, Qt::ElideMiddle, box.width()) : text;
  const double spare = box.width() - metrics.horizontalAdvance(shown);
  const double x =
      box.left() +
      (alignment.testFlag(Qt::AlignRight) ? spare : (alignment.testFlag(Qt::AlignHCenter) ? spare / 2 : 0));
  painter_.drawText(QPoint(qRound(x), qRound(box.center().y() + metrics.capHeight() / 2)), shown);
}

void FigurePainter::upright_text(const QString& text, int centre_x, const QRect& along) {
  painter_.save();
  painter_.translate(centre_x, along.center().y());
  painter_.rotate(-90);
  const double length = along.height() + style_.px(40);
  this->text(text, {-length / 2, -1, length, 2}, Qt::AlignHCenter, style_.ink);
  painter_.restore();
}

void FigurePainter::border(const QRect& rect) {
  const int line = style_.px(0.9);
  const QRect outer = rect.adjusted(-line, -line, line, line);
  for (const QRect& side : {QRect(outer.left(), outer.top(), outer.width(), line),
                            QRect(outer.left(), rect.bottom() + 1, outer.width(), line),
                            QRect(outer.left(), rect.top(), line, rect.height()),
                            QRect(rect.right() + 1, rect.top(), line, rect.height())}) {
    painter_.fillRect(side, style_.faint_ink);
  }
}

std::string FigurePainter::settings_of(const Pane& pane) const {
  const double rate_hz = pane.input->recording->rate_hz();
  return describe(pane.analysis,
                  pane.analysis.hop_for(scene_.view.duration_s() * rate_hz / layout_.panes.front().width()), rate_hz);
}

void FigurePainter::header() {
  const Pane& pane = scene_.panes.front();
  QString settings;
  if (!pane.caption_has_settings) {
    settings = QString::fromStdString(scene_.shared_settings.empty() ? settings_of(pane) : scene_.shared_settings) +
               QString("  ·  %1 kHz").arg(pane.input->recording->rate_hz() / 1000.0);
  }
  const QString title = display_text(scene_.title);
  QRectF title_box = layout_.header;
  QRectF settings_box = layout_.header;
  const bool stacked = title_box.height() > style_.px(30);
  if (stacked) {
    title_box.setHeight(title_box.height() / 2);
    settings_box.setTop(title_box.bottom());
  } else {
    const double left_over =
        title_box.width() - QFontMetricsF(style_.font()).horizontalAdvance(settings) - style_.px(20);
    title_box.setWidth(std::min(QFontMetricsF(style_.font(12, true)).horizontalAdvance(title) + 1,
                                std::max(left_over, title_box.width() / 3)));
    settings_box.setLeft(title_box.right() + (title.isEmpty() ? 0 : style_.px(18)));
  }
  text(title, title_box, Qt::AlignLeft, style_.ink, true);
  text(settings, settings_box, Qt::AlignLeft, style_.faint_ink);
}

void FigurePainter::time_ticks(const QRect& pane, const Pane& source, bool labelled) {
  const QFontMetricsF metrics(style_.font());
  const auto& start = source.input->info.start;
  const Axis axis =
      time_axis(scene_.view, pane.width() / metrics.horizontalAdvance('0') / 1.25,
                scene_.appearance.clock_axis && start ? std::optional(start->seconds_of_day) : std::nullopt);
  const int line = style_.px(0.9);
  const int below = pane.bottom() + 1 + line;
  for (const Tick& tick : axis.ticks) {
    const int x = pane.left() + pixel_at(tick.fraction, pane.width());
    painter_.fillRect(x - line / 2, below, line, style_.px(tick.label.empty() || !labelled ? minor_tick : major_tick),
                      style_.faint_ink);
    const QString label = QString::fromStdString(tick.label);
    const double half = metrics.horizontalAdvance(label) / 2 + 1;
    const bool meets_neighbour =
        pane.right() < layout_.panes[scene_.columns - 1].left() && x + half > pane.right() - style_.px(4);
    if (labelled && !label.isEmpty() && !meets_neighbour) {
      text(label, QRectF(x + 0.5 - half, below + style_.px(6), 2 * half, style_.px(14)), Qt::AlignHCenter, style_.ink);
    }
  }
  if (labelled)
    text(QString::fromStdString(axis.title), QRectF(pane.left(), below + style_.px(23), pane.width(), style_.px(14)),
         Qt::AlignHCenter, style_.ink);
}

/// Labels stay within `overhang` of the axis's ends, which keeps those of stacked lanes apart.
void FigurePainter::value_ticks(const std::vector<Tick>& ticks, const QRect& beside, Qt::Edge edge, bool labelled,
                                int overhang) {
  const int line = style_.px(0.9);
  const bool left = edge == Qt::LeftEdge;
  const int half = style_.px(6);
  labelled = labelled && beside.height() + 2 * overhang >= 4 * half;
  for (const Tick& tick : ticks) {
    const int y = beside.bottom() - pixel_at(tick.fraction, beside.height());
    const int length = style_.px(tick.label.empty() || !labelled ? minor_tick : major_tick);
    painter_.fillRect(left ? beside.left() - line - length : beside.right() + 1 + line, y - line / 2, length, line,
                      style_.faint_ink);
    if (!labelled || tick.label.empty()) continue;
    const int middle = std::clamp(y, beside.top() + half - overhang, beside.bottom() - half + overhang);
    const int width = style_.px(64);
    text(QString::fromStdString(tick.label).replace('-', "−"),
         QRectF(left ? beside.left() - style_.px(9) - width : beside.right() + style_.px(9), middle - half + 0.5, width,
                2 * half),
         left ? Qt::AlignRight : Qt::AlignLeft, style_.ink);
  }
}

Axis FigurePainter::vertical_axis(const QRect& lane) const {
  const double room = lane.height() / (label_pitch * style_.scale);
  return scene_.appearance.note_axis ? note_axis(scene_.view, room, scene_.appearance.a4_hz)
                                     : frequency_axis(scene_.view, room);
}

void FigurePainter::colour_bar(DbRange range) {
  const QRect& bar = layout_.colour_bar;
  const Palette& palette = palette_of(scene_.appearance.colormap);
  QImage strip(bar.size(), QImage::Format_RGB32);
  for (int y = 0; y < bar.height(); ++y) {
    std::fill_n(reinterpret_cast<QRgb*>(strip.scanLine(y)), bar.width(),
                palette.at(255 - (256 * y + 128) / bar.height()));
  }
  painter_.drawImage(bar, strip);
  border(bar);
  value_ticks(linear_ticks(range.low, range.high, bar.height() / (label_pitch * style_.scale)), bar, Qt::RightEdge,
              true, style_.px(6));
  upright_text(QString::fromStdString(scene_.level_label()), bar.right() + style_.px(49), bar);
}

void FigurePainter::frame(DbRange range) {
  if (layout_.lanes.empty()) return;
  header();
  const int count = static_cast<int>(layout_.panes.size());
  for (int index = 0; index < count; ++index) {
    const QRect& pane = layout_.panes[index];
    time_ticks(pane, scene_.panes[index], index >= (count - 1) / scene_.columns * scene_.columns);
    const Pane& source = scene_.panes[index];
    text(display_text(source.caption + (source.caption_has_settings ? settings_of(source) : "")),
         QRectF(pane.left(), pane.top() - style_.px(18), pane.width(), style_.px(14)), Qt::AlignLeft,
         index == scene_.active_pane ? style_.accent : style_.ink);
  }
  for (const auto& lane : layout_.lanes) {
    border(lane.rect);
    value_ticks(vertical_axis(lane.rect).ticks, lane.rect, Qt::LeftEdge, lane.pane % scene_.columns == 0,
                style_.px(scene_.panes[lane.pane].lanes.size() > 1 ? 3 : 6));
  }
  upright_text(QString::fromStdString(vertical_axis(layout_.lanes.front().rect).title), style_.px(12),
               layout_.colour_bar);
  colour_bar(range);
}

void FigurePainter::chip(const QString& text, QPointF corner, const QRectF& bounds, const QColor& colour) {
  const int padding = style_.px(5);
  const QSizeF size(
      std::min(bounds.width(), std::ceil(QFontMetricsF(style_.font()).horizontalAdvance(text)) + 2 * padding + 1),
      style_.px(18));
  const QRectF plate(QPointF(std::round(std::max(bounds.left(), std::min(corner.x(), bounds.right() - size.width()))),
                             std::round(std::max(bounds.top(), std::min(corner.y(), bounds.bottom() - size.height())))),
                     size);
  painter_.fillRect(plate, QColor(12, 13, 17, 205));
  this->text(text, plate.adjusted(padding, 0, -padding, 0), Qt::AlignLeft, colour);
}

void FigurePainter::outline(const QRectF& rect, const QColor& colour) {
  painter_.setBrush(Qt::NoBrush);
  const QRectF crisp = QRectF(rect.toRect()).translated(0.5, 0.5);
  for (const auto& [ink, width] : {std::pair{QColor(0, 0, 0, 150), style_.px(1) + 2}, {colour, style_.px(1)}}) {
    painter_.setPen(QPen(ink, width, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter_.drawRect(crisp);
  }
}

void FigurePainter::labels(const FigureLayout::Lane& lane) {
  const Pane& pane = scene_.panes[lane.pane];
  const LaneMap map{lane.rect, scene_.view};
  const QColor colour(0x7CF0C0);
  std::vector<std::pair<QRectF, const Label*>> visible;
  for (const Label& label : pane.labels->labels) {
    QRectF rect = map.rect_of(label.box(pane.input->recording->rate_hz() / 2.0));
    if (label.start_s == label.end_s && label.low_hz && label.low_hz == label.high_hz) {
      rect += QMarginsF(1, 1, 1, 1) * style_.px(3);
    }
    if (!shows_on(label, pane, lane.channel) || !rect.adjusted(-1, -1, 1, 1).intersects(map.rect)) continue;
    outline(rect, colour);
    visible.emplace_back(rect, &label);
  }
  std::vector<QRectF> taken;  // Texts that would overlap wait for a closer zoom.
  for (const auto& [rect, label] : visible) {
    const QString name = display_text(label->text);
    const QRectF plate(std::max(rect.left(), map.rect.left()), std::max(rect.top() - style_.px(19), map.rect.top()),
                       QFontMetricsF(style_.font()).horizontalAdvance(name) + style_.px(10), style_.px(18));
    if (name.isEmpty() ||
        std::any_of(taken.begin(), taken.end(), [&](const QRectF& other) { return other.intersects(plate); }))
      continue;
    chip(name, plate.topLeft(), map.rect, colour);
    taken.push_back(plate);
  }
}

void FigurePainter::annotations() {
  for (const auto& lane : layout_.lanes) {
    const Pane& pane = scene_.panes[lane.pane];
    painter_.save();
    painter_.setClipRect(lane.rect, Qt::IntersectClip);
    if (pane.labels) labels(lane);
    if (pane.input->recording->channels() > 1 && lane.rect.height() > style_.px(28)) {
      const QString name = QString::fromStdString(to_string(lane.channel));
      chip(lane.channel.index >= 0 ? "Ch " + name : name, lane.rect.topRight(),
           lane.rect.adjusted(0, style_.px(4), -style_.px(4), 0));
    }
    painter_.restore();
  }
}

}  // namespace hopscope
