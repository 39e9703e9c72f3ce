#include "ui/figure/axis_painter.hpp"

#include <QFontMetricsF>

namespace hopscope {
namespace {

// In pixels at 96 dpi.
constexpr double major_tick = 5;
constexpr double minor_tick = 2.5;
constexpr double label_pitch = 44;  ///< Between labels on a vertical axis.

/// The pixel that holds this fraction of a length; the far edge counts as the last pixel.
int pixel_at(double fraction, int length) {
  return std::clamp(static_cast<int>(fraction * length + 1e-6), 0, length - 1);
}

}  // namespace

Axis with_numbers(int count, const std::function<Axis(double room)>& make, double room) {
  const auto is_labelled = [](const Tick& tick) { return !tick.label.empty(); };
  Axis axis = make(room);
  for (int tries = 0; tries < 12 && std::ranges::count_if(axis.ticks, is_labelled) < count; ++tries)
    axis = make(room = std::max(1.2 * room, 2.0));
  return axis;
}

Axis AxisPainter::across(const Make& make, const QRect& rect) const {
  const double characters = rect.width() / QFontMetricsF(style_.font()).horizontalAdvance('0') / 1.25;
  return with_numbers(rect.width() > style_.px(240) ? 3 : 2, make, characters);
}

Axis AxisPainter::upward(const Make& make, const QRect& rect) const {
  // On a low row, two numbers that are half its height apart would touch. Among more, some are further apart.
  const bool wants_three = rect.height() > style_.px(90) || rect.height() < style_.px(40);
  return with_numbers(wants_three ? 3 : 2, make, std::max(2.0, rect.height() / (label_pitch * style_.scale)));
}

int AxisPainter::tick_length(const Tick& tick, bool labelled) const {
  return style_.px(labelled && !tick.label.empty() ? major_tick : minor_tick);
}

void AxisPainter::below(const Axis& axis, const QRect& rect, Labels labels) {
  const QFontMetricsF metrics(style_.font());
  const bool labelled = labels != Labels::none;
  const int line = style_.hairline();
  const int top = rect.bottom() + 1 + line;
  for (const Tick& tick : axis.ticks) {
    const int x = rect.left() + pixel_at(tick.fraction, rect.width());
    ink_.painter().fillRect(x - line / 2, top, line, tick_length(tick, labelled), style_.faint_ink);

    const QString label = QString::fromStdString(tick.label);
    const double half = metrics.horizontalAdvance(label) / 2 + 1;
    const bool meets_neighbour = labels == Labels::not_at_right_end && x + half > rect.right() - style_.px(4);
    if (!labelled || label.isEmpty() || meets_neighbour) continue;
    ink_.text(label, QRectF(x + 0.5 - half, top + style_.px(6), 2 * half, style_.px(text_line)), Qt::AlignHCenter,
              style_.ink);
  }
  if (!labelled) return;
  ink_.text(QString::fromStdString(axis.title),
            QRectF(rect.left(), top + style_.px(is_compact_ ? 21 : 23), rect.width(), style_.px(text_line)),
            Qt::AlignHCenter, style_.ink);
}

void AxisPainter::beside(const std::vector<Tick>& ticks, const QRect& rect, Qt::Edge edge, bool labelled,
                         int overhang) {
  const int line = style_.hairline();
  const bool on_left = edge == Qt::LeftEdge;
  const int half_text = style_.px(6);
  const int text_width = style_.px(64);
  const int text_left = on_left ? rect.left() - style_.px(9) - text_width : rect.right() + style_.px(9);
  labelled = labelled && rect.height() + 2 * overhang >= 3 * half_text;

  std::optional<int> last_middle;  // On a low row, a number that would touch the last one is left out.
  for (const Tick& tick : ticks) {
    const int y = rect.bottom() - pixel_at(tick.fraction, rect.height());
    const int length = tick_length(tick, labelled);
    const int left = on_left ? rect.left() - line - length : rect.right() + 1 + line;
    ink_.painter().fillRect(left, y - line / 2, length, line, style_.faint_ink);

    if (!labelled || tick.label.empty()) continue;
    const int middle = std::clamp(y, rect.top() + half_text - overhang, rect.bottom() - half_text + overhang);
    if (last_middle && std::abs(middle - *last_middle) < style_.px(10)) continue;
    last_middle = middle;
    ink_.text(QString::fromStdString(tick.label).replace('-', "−"),
              QRectF(text_left, middle - half_text + 0.5, text_width, 2 * half_text),
              on_left ? Qt::AlignRight : Qt::AlignLeft, style_.ink);
  }
}

void AxisPainter::colour_bar(const QRect& bar, const Palette& palette, DbRange range, const std::string& title) {
  const int colours = static_cast<int>(palette.size());
  QImage strip(bar.size(), QImage::Format_RGB32);
  for (int y = 0; y < bar.height(); ++y) {
    const QRgb colour = palette.at(colours - 1 - (colours * y + colours / 2) / bar.height());
    std::fill_n(reinterpret_cast<QRgb*>(strip.scanLine(y)), bar.width(), colour);
  }
  ink_.painter().drawImage(bar, strip);
  ink_.border(bar);

  const Axis axis = upward([&](double room) { return Axis{"", linear_ticks(range.low, range.high, room)}; }, bar);
  beside(axis.ticks, bar, Qt::RightEdge, true, style_.px(6));
  ink_.upright_text(QString::fromStdString(title), bar.right() + style_.px(is_compact_ ? 45 : 51), bar);
}

}  // namespace hopscope
