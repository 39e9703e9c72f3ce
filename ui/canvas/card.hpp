#pragma once

#include <QAction>

#include "ui/figure/overlay.hpp"

namespace hopscope {

/// A line of words and buttons that floats on a picture. No widget can, since the picture has a window of its own. So
/// a card's buttons are only a shorter way to actions that the menus and the keys have too.
struct Card {
  struct Part {
    enum class Tone { plain, faint, alarm };

    QString text;
    Tone tone = Tone::plain;
    QAction* action = nullptr;  ///< Makes it a button.
  };

  std::vector<Part> parts;
  /// It stands above this, or else below, or else inside. Without one it takes the row's top left corner.
  std::optional<QRectF> beside = std::nullopt;
};

/// Asked for each picture, at each painting.
using CardSource = std::function<std::optional<Card>(const RowView& view)>;

class CardOverlay final : public Overlay {
 public:
  void add(CardSource source) { sources_.push_back(std::move(source)); }

  void paint(Ink& ink, const RowView& view) const override;
  /// Nothing off the cards, and null on their words.
  std::optional<QAction*> action_at(const RowView& view, QPointF position) const;

 private:
  std::vector<CardSource> sources_;
};

}  // namespace hopscope
