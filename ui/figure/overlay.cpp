#include "ui/figure/overlay.hpp"

#include "ui/figure/gap_overlay.hpp"
#include "ui/figure/label_overlay.hpp"
#include "ui/figure/tier_overlay.hpp"

namespace hopscope {
namespace {

class ChannelNameOverlay final : public Overlay {
 public:
  void paint(Ink& ink, const RowView& view) const override {
    const QRect& rect = view.row.rect;
    if (view.pane.input->recording->channels() == 1 || view.row.kind == Row::Kind::tier ||
        rect.height() <= view.style.px(28))
      return;
    const QString name = QString::fromStdString(to_string(view.row.channel));
    const int inset = view.style.px(4);
    ink.chip(view.row.channel.is_single() ? "Ch " + name : name, rect.topRight(), rect.adjusted(0, inset, -inset, 0));
  }
};

}  // namespace

QRectF RowView::rect_of(const Box& box) const {
  QRectF rect = map().rect_of(box);
  if (row.is_picture()) return rect;
  rect.setTop(row.rect.top() - 2 * grip_px());
  rect.setBottom(row.rect.bottom() + 2 * grip_px());
  return rect;
}

QColor RowView::line_colour(int alpha) const {
  const QColor on_picture = qGray(scene.ground()) > 127 ? Qt::black : Qt::white;
  QColor colour = row.is_picture() ? on_picture : style.ink;
  colour.setAlpha(alpha);
  return colour;
}

Overlays figure_overlays() {
  Overlays overlays;
  overlays.push_back(make_gap_overlay());
  overlays.push_back(std::make_unique<LabelOverlay>());
  overlays.push_back(make_tier_overlay());
  overlays.push_back(std::make_unique<ChannelNameOverlay>());
  return overlays;
}

}  // namespace hopscope
