#include <QMenuBar>

#include "ui/panels/spectrum_panel.hpp"
#include "ui/window/features.hpp"

namespace hopscope {

void add_panel_feature(const WindowParts& parts) {
  QObject::connect(parts.window.findChild<SpectrumPanel*>(), &SpectrumPanel::export_requested, &parts.window,
                   [parts](const SpectrumPlot& plot, const Spectra& spectra) {
                     ask_save_path(&parts.window, tr("Export the spectrum"), parts.saver.suggested_name("-spectrum"),
                                   {{"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}, {tr("Table"), "csv"}},
                                   [parts, plot, spectra](const std::filesystem::path& path, int) {
                                     parts.saver.export_spectrum(plot, spectra, path);
                                   });
                   });

  QMenu* menu = parts.window.menuBar()->addMenu(tr("&Panels"));
  int number = 0;
  for (QDockWidget* dock : parts.docks.all()) {
    // One that is open behind another comes forward before it closes.
    const QString key = ++number <= 10 ? QString("Ctrl+%1").arg(number % 10) : QString();
    QAction* action = parts.actions.add(menu, dock->windowTitle(), key, [dock] {
      dock->setVisible(dock->visibleRegion().isEmpty());
      dock->raise();
    });
    action->setCheckable(true);
    QObject::connect(menu, &QMenu::aboutToShow, action, [dock, action] { action->setChecked(!dock->isHidden()); });
  }
}

}  // namespace hopscope
