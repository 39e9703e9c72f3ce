#include <QHeaderView>
#include <QTreeWidget>

#include "engine/dsp/format.hpp"
#include "ui/figure/ink.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {

class PropertiesPanel final : public Panel {
 public:
  explicit PropertiesPanel(Context& context) : context_(context) {
    tree_->setColumnCount(2);
    tree_->setHeaderHidden(true);
    tree_->setRootIsDecorated(false);
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(tree_);
    context.workspace.on_change(Aspect::input | Aspect::arrangement, this, [this] { invalidate(); });
  }

 private:
  void refresh() override {
    const auto input = context_.state().side().input;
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

  Context& context_;
  QTreeWidget* tree_ = described(new QTreeWidget, tr("Properties"), tr("What the file says about itself"));
  std::weak_ptr<const Input> shown_;
};

}  // namespace

Panel* make_properties_panel(Context& context) { return new PropertiesPanel(context); }

}  // namespace hopscope
