#include "ui/canvas/card.hpp"

namespace hopscope {
namespace {

// In pixels at 96 dpi.
constexpr double card_height = 26;
constexpr double part_padding = 7;
constexpr double distance = 8;

struct PlacedCard {
  QRect plate;
  std::vector<std::pair<Card::Part, QRect>> parts;
};

/// Where the row is too narrow for all, the last words are left out. The buttons stay.
PlacedCard place(Card card, const RowView& view) {
  const Style& style = view.style;
  const QRect room = view.row.rect.marginsRemoved(QMargins(1, 1, 1, 1) * style.px(4));
  const QFontMetrics metrics(style.font());
  const auto width_of = [&](const Card::Part& part) {
    return metrics.horizontalAdvance(part.text) + 2 * style.px(part_padding);
  };
  const auto total_width = [&] {
    int width = 2 * style.px(3);
    for (const Card::Part& part : card.parts) width += width_of(part);
    return width;
  };
  for (auto index = std::ssize(card.parts) - 1; index > 0 && total_width() > room.width(); --index) {
    if (card.parts[index].action == nullptr) card.parts.erase(card.parts.begin() + index);
  }

  PlacedCard placed{.plate = {room.topLeft(), QSize(total_width(), style.px(card_height))}};
  if (card.beside) {
    const QRect box = card.beside->toAlignedRect();
    // Below the box there is a label's bar to keep clear of, and above it the label's name.
    const int above = box.top() - style.px(distance) / 2 - metrics.height() - placed.plate.height();
    const int below = box.bottom() + 3 * style.px(distance);
    const bool fits_below = below + placed.plate.height() <= room.bottom();
    const int inside = std::max(box.top(), room.top()) + 3 * style.px(distance);
    placed.plate.moveTop(above >= room.top() ? above : (fits_below ? below : inside));
    placed.plate.moveLeft(std::max(room.left(), std::min(box.left(), room.right() + 1 - placed.plate.width())));
  }

  int left = placed.plate.left() + style.px(3);
  for (const Card::Part& part : card.parts) {
    placed.parts.emplace_back(part, QRect(left, placed.plate.top(), width_of(part), placed.plate.height()));
    left += width_of(part);
  }
  return placed;
}

/// A card is dark in both themes, as the chips on a picture are.
QColor colour_of(const Card::Part& part) {
  const Style dark = Style::of(Theme::dark, 1);
  if (part.action != nullptr) return part.action->isEnabled() ? dark.accent : dark.faint_ink;
  if (part.tone == Card::Part::Tone::alarm) return dark.alarm;
  return part.tone == Card::Part::Tone::faint ? dark.faint_ink.lighter(120) : dark.ink;
}

void paint_card(Ink& ink, const PlacedCard& card) {
  const int line = ink.style().hairline();
  const QColor edge(128, 136, 150, 110);
  ink.painter().fillRect(card.plate.adjusted(-line, -line, line, line), edge);
  ink.painter().fillRect(card.plate, QColor(24, 27, 33, 245));
  for (const auto& [part, rect] : card.parts) {
    const int inset = rect.height() / 4;
    if (part.action != nullptr)
      ink.painter().fillRect(rect.left(), rect.top() + inset, line, rect.height() - 2 * inset, edge);
    ink.text(part.text, rect, Qt::AlignHCenter, colour_of(part));
  }
}

}  // namespace

void CardOverlay::paint(Ink& ink, const RowView& view) const {
  if (!view.row.is_picture()) return;
  for (const CardSource& source : sources_) {
    if (auto card = source(view)) paint_card(ink, place(std::move(*card), view));
  }
}

std::optional<QAction*> CardOverlay::action_at(const RowView& view, QPointF position) const {
  if (!view.row.is_picture()) return std::nullopt;
  for (const CardSource& source : sources_) {
    auto card = source(view);
    if (!card) continue;
    for (const auto& [part, rect] : place(std::move(*card), view).parts) {
      if (QRectF(rect).contains(position)) return part.action;
    }
  }
  return std::nullopt;
}

}  // namespace hopscope
