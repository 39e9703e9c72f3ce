#include "ui/widgets/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace hopscope {
namespace {

/// Fusion, with the few parts mended that vanish or jar on a dark palette.
class CalmStyle final : public QProxyStyle {
 public:
  CalmStyle() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element != PE_IndicatorCheckBox) return;
    painter->save();
    painter->setPen(QColor(128, 136, 150, 150));
    painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    painter->restore();
  }

  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override {
    if (element != CE_ToolBar) return QProxyStyle::drawControl(element, option, painter, widget);
    painter->fillRect(option->rect, option->palette.window());
  }

  QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override {
    if (icon != SP_TitleBarCloseButton && icon != SP_DockWidgetCloseButton)
      return QProxyStyle::standardIcon(icon, option, widget);
    QPixmap cross(40, 40);
    cross.fill(Qt::transparent);
    QPainter painter(&cross);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(128, 136, 150), 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(10, 10, 30, 30);
    painter.drawLine(10, 30, 30, 10);
    painter.end();
    return cross;
  }
};

}  // namespace

void apply_theme(Theme theme, PictureModel& pictures) {
  pictures.set_theme(theme);
  const Style style = Style::of(theme, 1);
  const bool dark = theme == Theme::dark;
  const QColor window(dark ? 0x1E2128 : 0xF1F2F5);
  QPalette palette(QColor(dark ? 0x2B2F38 : 0xFAFBFC), window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, style.ink);
    palette.setColor(QPalette::Disabled, role, QColor(dark ? 0x646A76 : 0xA0A5AE));
  }
  palette.setColor(QPalette::Base, style.paper);
  palette.setColor(QPalette::AlternateBase, window);
  palette.setColor(QPalette::ToolTipBase, window);
  palette.setColor(QPalette::PlaceholderText, style.faint_ink);
  palette.setColor(QPalette::Highlight, QColor(dark ? 0x1F76A3 : 0x0A6FAB));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::BrightText, style.alarm);
  palette.setColor(QPalette::Link, style.accent);
  if (dynamic_cast<CalmStyle*>(QApplication::style()) == nullptr) QApplication::setStyle(new CalmStyle);
  QApplication::setPalette(palette);
}

}  // namespace hopscope
