#include "ui/figure/label_overlay.hpp"

#include <QImage>

namespace hopscope {
namespace {

bool has_labels(const RowView& view) {
  return view.row.is_picture() && view.pane.labels && !view.pane.labels->entries.empty();
}

/// A strip along the top, brighter where labels are denser, and a chip that says how many are not drawn.
void paint_summary(Ink& ink, const LabelPlacement& placement, const QRect& row, const QColor& label_colour) {
  constexpr double faintest_share = 0.35;  // So that a lone label shows beside a crowd.
  const QColor ground(12, 13, 17);
  const double most = *std::ranges::max_element(placement.density);

  QImage strip(row.width(), std::min(row.height(), ink.style().px(5)), QImage::Format_RGB32);
  for (int x = 0; x < strip.width(); ++x) {
    const int count = placement.density[x];
    const double share = count == 0 ? 0 : std::lerp(faintest_share, 1.0, count / most);
    const auto blend = [&](int from, int to) { return qRound(std::lerp(from, to, share)); };
    const QRgb colour = qRgb(blend(ground.red(), label_colour.red()), blend(ground.green(), label_colour.green()),
                             blend(ground.blue(), label_colour.blue()));
    for (int y = 0; y < strip.height(); ++y) strip.setPixel(x, y, colour);
  }
  ink.painter().drawImage(row.topLeft(), strip);

  if (row.height() <= ink.style().px(48)) return;
  const int inset = ink.style().px(4);
  const QString text = QString("%1 of %2 labels drawn").arg(placement.boxes.size()).arg(placement.labels_in_view);
  ink.chip(text, row.bottomRight(), row.adjusted(0, 0, -inset, -inset), label_colour);
}

}  // namespace

const LabelPlacement& LabelOverlay::placement_for(const RowView& view) const {
  constexpr std::size_t most_placements = 512;  // Resizing the window leaves old ones behind.
  const auto is_outdated = [&](const Known& known) {
    return std::ranges::none_of(view.scene.panes, [&](const Pane& pane) {
      return pane.labels && known.labels.lock() == pane.labels && known.key.view == view.scene.view_of(pane);
    });
  };

  const RowKey key{.labels = view.pane.labels.get(),
                   .view = view.viewport(),
                   .size = view.row.rect.size(),
                   .channel = view.row.channel,
                   .picture_count = view.pane.picture_count(),
                   .frequencies = view.pane.frequencies(),
                   .scale = view.style.scale,
                   .first_colour = view.scene.label_colour()};
  const auto found = std::ranges::find(known_, key, &Known::key);
  if (found != known_.end()) return found->placement;
  const auto before_edit = std::ranges::find_if(known_, [&](const Known& known) {
    RowKey with_new_labels = known.key;
    with_new_labels.labels = key.labels;
    return with_new_labels == key && is_outdated(known);
  });
  LabelPlacement::Extents earlier;
  if (before_edit != known_.end()) earlier = std::move(before_edit->placement.extents);
  // Other rows have yet to make use of theirs.
  known_.remove_if([&](const Known& known) {
    return is_outdated(known) && (known.key.channel == key.channel || known.key.view != key.view);
  });
  if (known_.size() > most_placements) known_.clear();

  const auto colours = NameColours::shared(view.pane.labels, key.first_colour);
  return known_.emplace_front(Known{key, view.pane.labels, LabelPlacement::of(view, *colours, std::move(earlier))})
      .placement;
}

void LabelOverlay::paint(Ink& ink, const RowView& view) const {
  if (!has_labels(view)) return;
  const LabelPlacement& placement = placement_for(view);
  const QRect& row = view.row.rect;
  const QColor label_colour = view.scene.label_colour();
  std::map<QRgb, std::vector<QRectF>> rects;
  for (const auto& box : placement.boxes) rects[box.colour.rgb()].push_back(box.rect.translated(row.topLeft()));
  for (const auto& [colour, own] : rects) ink.outlines(own, row, QColor(colour));
  for (const auto& [colour, own] : placement.names) {
    std::vector<Chip> names = own;
    for (Chip& name : names) name.corner += row.topLeft();
    ink.chips(names, row, QColor(colour));
  }
  if (!placement.density.empty()) paint_summary(ink, placement, row, label_colour);
}

std::optional<Hit> LabelOverlay::hit_test(const RowView& view, QPointF position) const {
  if (!has_labels(view)) return std::nullopt;
  const QMarginsF reach = QMarginsF(1, 1, 1, 1) * view.grip_px();
  std::optional<Hit> hit;
  double least_area = std::numeric_limits<double>::infinity();
  for (const auto& [rect, entry, colour] : placement_for(view).boxes) {
    const Box box = entry.label->box(view.pane.frequencies());
    const double area = box.duration_s() * (box.high_hz - box.low_hz);
    if (area >= least_area || !(rect + reach).contains(position - view.row.rect.topLeft())) continue;
    hit = Hit{.label = entry.id};
    least_area = area;
  }
  return hit;
}

}  // namespace hopscope
