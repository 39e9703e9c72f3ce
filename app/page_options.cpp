#include "app/page_options.hpp"

#include "app/core/console.hpp"
#include "engine/picture/layers.hpp"

namespace hopscope {

void add_page_options(CommandLine& line) {
  line.group("Figure");
  line.option("width", "LENGTH", "Of the whole image: pixels (default 1600), or 18cm, 120mm, 7in");
  line.option("height", "LENGTH", "Likewise (default 900)");
  line.option("dpi", "DPI", "Resolution, which also scales the text (default 96)");
  line.option("theme", "NAME", "light (default) or dark");
  line.option("title", "TEXT", "In place of the file's name");
  line.option("caption", "TEXT", "In place of the settings; empty for none");
  line.option("font-size", "POINTS", "Of all text (default 9, or 7 on a page narrower than 4.5in)");
}

Page read_page(const CommandLine& line) {
  Page page;
  if (const auto text = line.get("dpi")) page.dpi = parse_number(*text, "--dpi", Page::min_dpi, Page::max_dpi);
  if (const auto text = line.get("width")) page.pixels.setWidth(Page::parse_length(*text, "--width", page.dpi));
  if (const auto text = line.get("height")) page.pixels.setHeight(Page::parse_length(*text, "--height", page.dpi));
  if (const auto text = line.get("theme")) page.theme = parse_enum<Theme>(*text, "--theme");
  if (const auto text = line.get("font-size")) {
    const auto digits = std::string_view(*text).substr(0, text->size() - (text->ends_with("pt") ? 2 : 0));
    page.font_pt = parse_number(digits, "--font-size", Page::min_font_pt, Page::max_font_pt);
  }
  check_image_size(page.pixels.width(), page.pixels.height());
  return page;
}

std::unique_ptr<QGuiApplication> start_fonts() {
  static int argc = 1;
  static std::string name = "hopscope";
  static std::array<char*, 2> argv{name.data(), nullptr};
  qputenv("QT_QPA_PLATFORM", qt_platform_for_figures());
  for (const char* variable :
       {"DISPLAY", "QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS", "QT_FONT_DPI"})
    qunsetenv(variable);
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type == QtFatalMsg || type == QtCriticalMsg) terminal().warn(message.toStdString());
  });
  QGuiApplication::setDesktopSettingsAware(false);
  auto application = std::make_unique<QGuiApplication>(argc, argv.data());
  add_bundled_fonts();
  return application;
}

}  // namespace hopscope
