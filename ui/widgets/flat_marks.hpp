#pragma once

#include <QPainter>
#include <QStyleOption>

/// The few shapes that flat controls are drawn from. None changes the painter's state.
namespace hopscope::flat {

QColor with_alpha(QColor colour, int alpha);

/// A rounded rectangle. An invalid colour leaves the edge out.
void plate(QPainter& painter, const QRectF& rect, const QColor& fill, const QColor& edge = {});
void chevron(QPainter& painter, QPointF centre, Qt::ArrowType direction, const QColor& colour);

// Whole controls, without their text.
void button(QPainter& painter, const QStyleOption& option, bool is_default);
void tool_button(QPainter& painter, const QStyleOption& option);
void field(QPainter& painter, const QStyleOption& option);
void check_box(QPainter& painter, const QStyleOption& option);
void slider(QPainter& painter, const QStyleOptionSlider& option, const QRect& handle);

}  // namespace hopscope::flat
