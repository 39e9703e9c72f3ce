#include "ui/features/spectrum/spectrum_feature.hpp"

#include "ui/features/spectrum/spectrum_panel.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

/// A table if the name ends in .csv, and otherwise a figure on the page last used.
void export_spectrum(Saver& saver, const SpectrumPlot& plot, const Spectra& spectra,
                     const std::filesystem::path& path) {
  saver.write(path, [plot, spectra, path, page = saver.page()](const JobControl&, Warnings&) {
    if (to_lower(path.extension().string()) == ".csv") return save_text(path, spectra.table(plot.view));
    OutputFile output(path);
    plot.write(page, figure_format(path), output);
    output.commit();
  });
}

}  // namespace

void add_spectrum_feature(const SpectrumParts& parts) {
  auto* const panel = new SpectrumPanel(parts.models);
  parts.panels.add_to_drawer({"spectrum", tr("Spectrum"), 2}, 1, panel);
  QObject::connect(
      panel, &SpectrumPanel::export_requested, panel, [parts](const SpectrumPlot& plot, const Spectra& spectra) {
        ask_save_path(
            &parts.window, tr("Export the spectrum"), parts.saver.suggested_name("-spectrum"),
            {{"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}, {tr("Table"), "csv"}},
            [=](const std::filesystem::path& path, int) { export_spectrum(parts.saver, plot, spectra, path); });
      });
}

}  // namespace hopscope
