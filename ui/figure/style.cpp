#include "ui/figure/style.hpp"

#include <QDir>
#include <QFontDatabase>

#include "engine/platform/process.hpp"

namespace hopscope {

Style Style::of(Theme theme, double scale) {
  if (theme == Theme::dark) {
    return {.scale = scale,
            .paper = QColor(0x15171C),
            .ink = QColor(0xD9DCE3),
            .faint_ink = QColor(0x8B919E),
            .accent = QColor(0x5EC8F2),
            .second_accent = QColor(0xF0A45D),
            .gap = QColor(0x2A303C),
            .alarm = QColor(0xFF7B72)};
  }
  return {.scale = scale,
          .paper = QColor(0xFFFFFF),
          .ink = QColor(0x1D2026),
          .faint_ink = QColor(0x636A76),
          .accent = QColor(0x0A78B8),
          .second_accent = QColor(0xAC5108),
          .gap = QColor(0xD5DBE6),
          .alarm = QColor(0xC2261D)};
}

void add_bundled_fonts() {
  const QDir folder(QString::fromStdString((program_path().parent_path() / "fonts").string()));
  for (const QFileInfo& font : folder.entryInfoList({"DejaVuSans*.ttf"}))
    QFontDatabase::addApplicationFont(font.filePath());
}

QFont Style::font(double size_at_96_dpi, bool bold) const {
  QFont font("DejaVu Sans");  // Not the desktop's, so that the window and the command line export the same image.
  font.setHintingPreference(QFont::PreferVerticalHinting);
  font.setPixelSize(px(size_at_96_dpi));
  font.setBold(bold);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

}  // namespace hopscope
