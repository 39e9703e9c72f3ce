#pragma once

#include <QLabel>

namespace hopscope {

/// A faint line that takes the room that is left, and says the same in fewer words where that is little.
class ShorteningLabel : public QLabel {
 public:
  ShorteningLabel() {
    setTextFormat(Qt::PlainText);
    setForegroundRole(QPalette::PlaceholderText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }

  void set_texts(const QString& whole, const QString& brief) {
    whole_ = whole;
    brief_ = brief;
    setToolTip(whole);
    choose_text();
  }

 private:
  void choose_text() { setText(fontMetrics().size(0, whole_).width() <= width() ? whole_ : brief_); }
  void resizeEvent(QResizeEvent* event) override {
    QLabel::resizeEvent(event);
    choose_text();
  }

  QString whole_;
  QString brief_;
};

}  // namespace hopscope
