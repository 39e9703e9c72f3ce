#include "ui/widgets/text_size.hpp"

#include <QApplication>
#include <QFontInfo>

namespace hopscope {

TextSize& TextSize::instance() {
  static TextSize only;
  return only;
}

QFont scaled_font(double factor) {
  QFont font = QApplication::font();
  font.setPointSizeF((font.pointSizeF() > 0 ? font.pointSizeF() : QFontInfo(font).pointSizeF()) * factor);
  return font;
}

void TextSize::set_zoom(double zoom) {
  const double before = std::exchange(instance().zoom_, zoom);
  if (zoom == before) return;
  QApplication::setFont(scaled_font(zoom / before));
  Q_EMIT instance().changed();
}

void TextSize::follow(const QObject* receiver, const std::function<void(const QFontMetrics&)>& fit) {
  const auto call = [fit] { fit(QFontMetrics(QApplication::font())); };
  connect(&instance(), &TextSize::changed, receiver, call);
  call();
}

}  // namespace hopscope
