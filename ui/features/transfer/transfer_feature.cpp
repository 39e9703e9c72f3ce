#include "ui/features/transfer/transfer_feature.hpp"

#include "engine/tables/transfer_table.hpp"
#include "ui/features/transfer/transfer_panel.hpp"
#include "ui/widgets/dialogs.hpp"

namespace hopscope {
namespace {

/// A table if the name ends in .csv, and otherwise a figure on the page last used.
void export_transfer(Saver& saver, const TransferPlot& plot, const std::filesystem::path& path) {
  saver.write(path, [plot, path, page = saver.page()](const JobControl&, Warnings&) {
    if (to_lower(path.extension().string()) == ".csv")
      return save_text(path, transfer_table(plot.transfer, plot.view.low_hz, plot.view.high_hz));
    OutputFile output(path);
    plot.write(page, figure_format(path), output);
    output.commit();
  });
}

}  // namespace

void add_transfer_feature(const TransferParts& parts) {
  auto* const panel = new TransferPanel(parts.models, [parts](const TransferPlot& plot) {
    ask_save_path(&parts.window, tr("Export the transfer function"), parts.saver.suggested_name("-transfer"),
                  {{"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}, {tr("Table"), "csv"}},
                  [parts, plot](const std::filesystem::path& path, int) { export_transfer(parts.saver, plot, path); });
  });
  parts.panels.add_to_drawer({"transfer", tr("Transfer")}, 2, panel);
  parts.panels.set_has_tab("transfer", false);
  parts.models.workspace.on_change(Aspect::recording | Aspect::arrangement | Aspect::analysis, panel, [parts] {
    parts.panels.set_has_tab("transfer", parts.models.state().pair().has_value());
  });
}

}  // namespace hopscope
