#include "ui/features/labels/label_feature.hpp"

namespace hopscope {
namespace {

class EndsOverlay final : public Overlay {
 public:
  EndsOverlay(const LabelModels& models, std::function<bool()> is_wanted)
      : models_(models), is_wanted_(std::move(is_wanted)) {}

  void paint(Ink& ink, const RowView& view) const override {
    const bool shows_active_side = view.pane.input->recording == models_.state().side().recording();
    if (!view.row.is_picture() || !shows_active_side || !is_wanted_()) return;

    const RowMap map = view.map();
    const QSize size = QSize(1, 1) * view.style.px(5);
    std::vector<QRect> marks;
    for (const LabelEntry& entry : models_.labels.labels()->entries) {
      const Label& label = *entry.label;
      // On a label that is no wider than its marks, they would only hide it.
      const bool is_wide = map.x_of(label.end_s) - map.x_of(label.start_s) >= size.width();
      if (!is_wide || label.end_s < map.view.start_s || label.start_s > map.view.end_s) continue;
      const MeasuredLabel* const measured = models_.label_figures.find(entry);
      if (measured == nullptr || (view.pane.picture_count() > 1 && measured->channel != view.row.channel)) continue;

      const SoundFigures& figures = measured->figures;
      for (const auto& [seconds, hz] :
           {std::pair{figures.start_hz_s, figures.start_hz}, {figures.end_hz_s, figures.end_hz}}) {
        if (std::isnan(hz)) continue;
        const QPoint middle = map.rect_of({seconds, seconds, hz, hz}).topLeft().toPoint();
        marks.emplace_back(middle - QPoint(size.width(), size.height()) / 2, size);
      }
    }
    ink.fill_edged(std::move(marks), view.row.rect, Qt::white);
  }

 private:
  const LabelModels& models_;
  std::function<bool()> is_wanted_;
};

}  // namespace

std::unique_ptr<Overlay> make_ends_overlay(const LabelModels& models, std::function<bool()> is_wanted) {
  return std::make_unique<EndsOverlay>(models, std::move(is_wanted));
}

}  // namespace hopscope
