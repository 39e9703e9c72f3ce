#include "ui/window/banner.hpp"

#include "ui/panels/widgets.hpp"

namespace hopscope {

Banner::Banner() : label_(plain_label()) {
  setAccessibleName(tr("Messages"));
  setStyleSheet("hopscope--Banner { background: rgba(240, 170, 50, 45); border-left: 3px solid rgb(240, 170, 50); }");
  label_->setWordWrap(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QPushButton* close = button(tr("Dismiss"), tr("Hide these messages"), [this] { dismiss(); });
  close->setFocusPolicy(Qt::TabFocus);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 5, 8, 5);
  layout->addWidget(label_, 1);
  layout->addWidget(close, 0, Qt::AlignTop);
  hide();
}

void Banner::add(const QString& sentence) {
  constexpr int most_sentences = 4;
  sentences_.removeAll(sentence);
  sentences_ << sentence;
  if (sentences_.size() > most_sentences) sentences_.removeFirst();
  label_->setText(text());
  show();
}

void Banner::dismiss() {
  sentences_.clear();
  hide();
}

}  // namespace hopscope
