#include <QHeaderView>
#include <QTreeWidget>

#include "engine/dsp/format.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {

class PropertiesPanel final : public Panel {
 public:
  explicit PropertiesPanel(Workspace& workspace) : workspace_(workspace) {
    tree_->setColumnCount(2);
    tree_->setHeaderHidden(true);
    tree_->setRootIsDecorated(false);
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(tree_);
    connect(&workspace, &Workspace::changed, this, &Panel::invalidate);
  }

 private:
  void refresh() override {
    const auto input = workspace_.side().input;
    if (input && std::exchange(shown_, input).lock() == input) return;
    tree_->clear();
    if (!input) return;
    const auto add = [&](const std::string& name, const std::string& value) {
      auto* item = new QTreeWidgetItem(tree_, {display_text(name), display_text(value)});
      item->setToolTip(1, "<p>" + display_text(value).toHtmlEscaped() + "</p>");
    };
    const Recording& recording = *input->recording;
    const FileInfo& info = input->info;
    add("Name", input->spec.name());
    add("Format", info.format + ", " + info.encoding);
    add("Sample rate", std::to_string(recording.rate_hz()) + " Hz");
    add("Channels", std::to_string(recording.channels()));
    add("Frames", std::to_string(recording.length()));
    add("Duration", format_minutes(recording.duration_s(), 3));
    if (info.start) add("Start time", info.start_text());
    for (const auto& tag : info.tags) add(tag.name, tag.value);
    for (const auto& field : info.guano) add("GUANO " + field.name, field.value);
    for (const auto& sentence : info.warnings) add("Warning", sentence);
  }

  Workspace& workspace_;
  QTreeWidget* tree_ = described(new QTreeWidget, tr("Properties"), tr("What the file says about itself"));
  std::weak_ptr<const Input> shown_;
};

}  // namespace

Panel* make_properties_panel(Workspace& workspace) { return new PropertiesPanel(workspace); }

}  // namespace hopscope
