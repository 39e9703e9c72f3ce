#include "ui/shell/banner.hpp"

#include <QPainter>

#include "ui/widgets/widgets.hpp"

namespace hopscope {

Banner::Banner(const Messages& messages) : label_(plain_label()) {
  setAccessibleName(tr("Messages"));
  label_->setWordWrap(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QPushButton* close = button(tr("Dismiss"), tr("Hide these messages"), [this] { dismiss(); });
  close->setFocusPolicy(Qt::TabFocus);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 5, 8, 5);
  layout->addWidget(label_, 1);
  layout->addWidget(close, 0, Qt::AlignTop);
  hide();

  connect(&messages, &Messages::warned, this, &Banner::add);
  connect(&messages, &Messages::retracted, this, &Banner::remove);
  connect(&messages, &Messages::cleared, this, &Banner::dismiss);
}

// Painted by hand, since a style sheet would keep the text in the colours of the theme that it was first shown in.
void Banner::paintEvent(QPaintEvent* /*event*/) {
  constexpr int stripe_px = 3;
  QColor amber(240, 170, 50);
  QPainter painter(this);
  painter.fillRect(0, 0, stripe_px, height(), amber);
  amber.setAlpha(45);
  painter.fillRect(rect(), amber);
}

void Banner::add(const QString& sentence) {
  constexpr int most_sentences = 4;
  sentences_.removeAll(sentence);
  sentences_ << sentence;
  if (sentences_.size() > most_sentences) sentences_.removeFirst();
  label_->setText(text());
  show();
}

void Banner::remove(const QString& sentence) {
  if (sentences_.removeAll(sentence) == 0) return;
  label_->setText(text());
  setVisible(!sentences_.isEmpty());
}

void Banner::dismiss() {
  sentences_.clear();
  hide();
}

}  // namespace hopscope
