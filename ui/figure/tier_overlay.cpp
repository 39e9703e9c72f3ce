#include "ui/figure/tier_overlay.hpp"

#include <QFontMetricsF>

#include "engine/labels/tiers.hpp"

namespace hopscope {
namespace {

class TierOverlay final : public Overlay {
 public:
  void paint(Ink& ink, const RowView& view) const override {
    if (view.row.kind != Row::Kind::tier) return;
    const RowMap map = view.map();
    const Tier& tier = view.pane.tiers.at(view.row.tier);
    std::vector<bool> has_boundary(view.row.rect.width());
    std::vector<std::pair<QRectF, const Label*>> in_view;
    for (const auto& [id, label] : view.pane.labels->entries) {
      if (label->end_s < map.view.start_s || label->start_s > map.view.end_s || tier_key_of(*label) != tier.key)
        continue;
      const QRectF rect(QPointF(map.x_of(label->start_s), map.rect.top()),
                        QPointF(map.x_of(label->end_s), map.rect.bottom()));
      for (const double x : {rect.left(), rect.right()}) {
        if (x > map.rect.left() && x < map.rect.right())
          has_boundary[static_cast<std::size_t>(x - map.rect.left())] = true;
      }
      if (!label->text.empty()) in_view.emplace_back(rect, label.get());
    }

    // A point's line leaves room for its text.
    std::vector<QRect> lines;
    const QRect& row = view.row.rect;
    const int length = tier.has_points ? row.height() / 5 : row.height();
    for (int x = 0; x < row.width(); ++x) {
      if (!has_boundary[x]) continue;
      lines.emplace_back(row.left() + x, row.top(), view.style.px(1.4), length);
      if (tier.has_points) lines.push_back(lines.back().translated(0, row.height() - length));
    }
    ink.fill(std::move(lines), view.style.accent);
    paint_texts(ink, view, in_view);
  }

 private:
  /// Those that have no room wait for a closer zoom.
  static void paint_texts(Ink& ink, const RowView& view, std::vector<std::pair<QRectF, const Label*>>& items) {
    const QFontMetricsF metrics(view.style.font());
    const QRectF row = view.row.rect;
    std::ranges::sort(items, {}, [](const auto& item) { return item.first.left(); });
    double taken_to = row.left();
    for (auto [rect, label] : items) {
      const bool is_point = label->start_s == label->end_s;
      if (is_point ? rect.left() < taken_to : rect.width() < metrics.averageCharWidth()) continue;
      const QString text = display_text(label->text);
      if (is_point) rect += QMarginsF(1, 0, 1, 0) * (metrics.horizontalAdvance(text) / 2 + 2);
      rect &= row;
      if (rect.left() < taken_to - 1) continue;
      ink.text(text, rect.adjusted(1, 0, 0, 0), Qt::AlignHCenter, view.style.ink);
      taken_to = rect.right();
    }
  }
};

}  // namespace

std::unique_ptr<Overlay> make_tier_overlay() { return std::make_unique<TierOverlay>(); }

}  // namespace hopscope
