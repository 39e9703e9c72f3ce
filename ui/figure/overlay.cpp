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
    const QString name = name_of(view.row.channel, *view.pane.input->recording);
    if (name.isEmpty() || view.row.kind == Row::Kind::tier || rect.height() <= view.style.px(28)) return;
    const int inset = view.style.px(4);
    ink.chip(name, rect.topRight(), rect.adjusted(0, inset, -inset, 0));
  }

 private:
  /// Empty for the only channel of a sound.
  static QString name_of(Channel channel, const Recording& recording) {
    const bool has_title = channel.is_single() && channel.index() < std::ssize(recording.titles());
    ChannelTitle title = has_title ? recording.titles()[channel.index()] : ChannelTitle();
    if (title.name.empty() && recording.channels() > 1)
      title.name = (channel.is_single() ? "Ch " : "") + to_string(channel);
    return QString::fromStdString(title.text());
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
