#include "ui/widgets/flat_marks.hpp"

namespace hopscope::flat {
namespace {

class SmoothPainting {
 public:
  explicit SmoothPainting(QPainter& painter) : painter_(painter) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
  }
  SmoothPainting(const SmoothPainting&) = delete;
  SmoothPainting& operator=(const SmoothPainting&) = delete;
  ~SmoothPainting() { painter_.restore(); }

 private:
  QPainter& painter_;
};

bool is(const QStyleOption& option, QStyle::State state) { return option.state.testFlags(state); }
bool is_pointed_at(const QStyleOption& option) { return is(option, QStyle::State_MouseOver | QStyle::State_Enabled); }

QColor accent_of(const QStyleOption& option) {
  return option.palette.color(is(option, QStyle::State_Enabled) ? QPalette::Link : QPalette::PlaceholderText);
}

/// The accent while the keys have brought the focus here, and otherwise no colour.
QColor focus_edge(const QStyleOption& option) {
  return is(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange) ? accent_of(option) : QColor();
}

/// Laid over a control that is pointed at or pressed.
QColor wash(const QStyleOption& option) {
  return with_alpha(option.palette.color(QPalette::WindowText),
                    is(option, QStyle::State_Sunken) ? 36 : (is_pointed_at(option) ? 20 : 0));
}

void stroke(QPainter& painter, const QPolygonF& line, const QColor& colour, double width_px) {
  const SmoothPainting smooth(painter);
  painter.setPen(QPen(colour, width_px, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(line);
}

}  // namespace

QColor with_alpha(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

void plate(QPainter& painter, const QRectF& rect, const QColor& fill, const QColor& edge) {
  constexpr double radius_px = 4;
  const SmoothPainting smooth(painter);
  painter.setPen(edge.isValid() ? QPen(edge) : Qt::NoPen);
  painter.setBrush(fill);
  const double inset = edge.isValid() ? 0.5 : 0;
  const double radius = std::min({radius_px, rect.height() / 2, rect.width() / 2});
  painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), radius, radius);
}

void chevron(QPainter& painter, QPointF centre, Qt::ArrowType direction, const QColor& colour) {
  const bool is_upright = direction == Qt::UpArrow || direction == Qt::DownArrow;
  const double sign = direction == Qt::DownArrow || direction == Qt::RightArrow ? 1 : -1;
  const QPointF ahead = is_upright ? QPointF(0, 1.75 * sign) : QPointF(1.75 * sign, 0);
  const QPointF aside = is_upright ? QPointF(3.5, 0) : QPointF(0, 3.5);
  stroke(painter, {{centre - ahead - aside, centre + ahead, centre - ahead + aside}}, colour, 1.3);
}

void button(QPainter& painter, const QStyleOption& option, bool is_default) {
  plate(painter, option.rect, is_default ? accent_of(option) : option.palette.color(QPalette::Button));
  const bool needs_other_edge = is_default && focus_edge(option).isValid();
  plate(painter, option.rect, wash(option),
        needs_other_edge ? option.palette.windowText().color() : focus_edge(option));
}

void tool_button(QPainter& painter, const QStyleOption& option) {
  if (is(option, QStyle::State_On)) plate(painter, option.rect, with_alpha(accent_of(option), 38));
  plate(painter, option.rect, wash(option), focus_edge(option));
}

void field(QPainter& painter, const QStyleOption& option) {
  const QColor edge = is(option, QStyle::State_HasFocus) ? accent_of(option) : option.palette.color(QPalette::Mid);
  plate(painter, option.rect, option.palette.color(QPalette::Base), edge);
}

void check_box(QPainter& painter, const QStyleOption& option) {
  const QRectF rect = option.rect;
  if (!is(option, QStyle::State_On)) {
    const QColor edge = is_pointed_at(option) ? accent_of(option) : option.palette.color(QPalette::PlaceholderText);
    return plate(painter, rect, option.palette.color(QPalette::Base), with_alpha(edge, 170));
  }
  plate(painter, rect, accent_of(option));
  const auto at = [&](double across, double down) {
    return rect.topLeft() + QPointF(across * rect.width(), down * rect.height());
  };
  stroke(painter, {{at(0.26, 0.52), at(0.44, 0.7), at(0.75, 0.32)}}, option.palette.color(QPalette::Base), 1.7);
}

void slider(QPainter& painter, const QStyleOptionSlider& option, const QRect& handle) {
  const QPointF centre(QRectF(handle).center().x(), QRectF(option.rect).center().y());
  const double radius = handle.width() / 2.0;
  QRectF groove(option.rect.left() + radius - 1.5, centre.y() - 1.5, option.rect.width() - 2 * radius + 3, 3);
  plate(painter, groove, with_alpha(option.palette.color(QPalette::PlaceholderText), 80));
  groove.setRight(centre.x());
  plate(painter, groove, accent_of(option));

  const SmoothPainting smooth(painter);
  const bool stands_out = focus_edge(option).isValid() || is_pointed_at(option);
  painter.setPen(Qt::NoPen);
  painter.setBrush(stands_out ? option.palette.color(QPalette::WindowText) : accent_of(option));
  painter.drawEllipse(centre, radius, radius);
}

}  // namespace hopscope::flat
