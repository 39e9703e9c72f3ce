#include "ui/widgets/theme.hpp"

#include <QApplication>

#include "ui/widgets/flat_style.hpp"

namespace hopscope {
namespace {

QPalette palette_for(Theme theme) {
  const Style style = Style::of(theme, 1);
  const bool dark = theme == Theme::dark;
  const QColor window(dark ? 0x1D2027 : 0xF3F4F7);
  QPalette palette(QColor(dark ? 0x2B303A : 0xE2E5EB), window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText, QPalette::HighlightedText}) {
    palette.setColor(role, style.ink);
    palette.setColor(QPalette::Disabled, role, QColor(dark ? 0x646A76 : 0x9AA0AA));
  }
  palette.setColor(QPalette::Base, style.paper);
  palette.setColor(QPalette::AlternateBase, window);
  palette.setColor(QPalette::ToolTipBase, window);
  palette.setColor(QPalette::Mid, QColor(dark ? 0x323743 : 0xD3D7DF));
  palette.setColor(QPalette::PlaceholderText, style.faint_ink);
  palette.setColor(QPalette::Highlight, QColor(dark ? 0x27495C : 0xC6E0F0));
  palette.setColor(QPalette::BrightText, style.alarm);
  palette.setColor(side_role(0), style.side_colour(0));
  palette.setColor(side_role(1), style.side_colour(1));
  return palette;
}

/// So that a number does not shift as it changes. Before Qt 6.7 that is up to the font.
void use_digits_of_equal_width() {
#if QT_VERSION >= QT_VERSION_CHECK(6, 7, 0)
  QFont font = QApplication::font();
  font.setFeature("tnum", 1);
  QApplication::setFont(font);
#endif
}

}  // namespace

void apply_theme(Theme theme, PictureModel& pictures) {
  pictures.set_theme(theme);
  if (dynamic_cast<FlatStyle*>(QApplication::style()) == nullptr) {
    QApplication::setStyle(new FlatStyle);
    use_digits_of_equal_width();
  }
  QApplication::setPalette(palette_for(theme));
}

}  // namespace hopscope
